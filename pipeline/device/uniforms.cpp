#include "twinpipe/pipeline/device/uniforms.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "twinpipe/pipeline/device/spelling.hpp"
#include "twinpipe/pipeline/device/validation.hpp"
#include "twinpipe/pipeline/lanes/float_mode.hpp"

namespace twinpipe {
namespace {

template <class... Arguments>
[[noreturn]] void refuse(Mistake mistake, fmt::format_string<Arguments...> complaint, Arguments&&... arguments) {
  throw ValidationError(mistake, fmt::format(complaint, std::forward<Arguments>(arguments)...));
}

template <class Info>
[[noreturn]] void refuse_key(std::string_view kind, std::string_view key, const std::vector<Info>& variables) {
  std::vector<std::string_view> names;
  std::vector<std::string> locations;
  for (const Info& variable : variables) {
    names.push_back(variable.name);
    if (variable.location >= 0) locations.push_back(fmt::format("{} ({})", variable.location, variable.name));
  }
  if (!location_in(key) || locations.empty())
    throw ValidationError(Mistake::unknown_name, unknown_name_message(kind, key, names));
  refuse(Mistake::unknown_name, "no {} has location {}; allowed: {}", kind, key, fmt::join(locations, ", "));
}

const ProgramDesc& desc_of(const Program& program) {
  if (!program) refuse(Mistake::missing_resource, "program is empty; allowed: one that a device made");
  return program.desc();
}

void check_size(std::string_view field, std::size_t given, std::size_t needed) {
  if (given == needed) return;
  refuse(Mistake::wrong_data_size, "{} has size {}; allowed: exactly {}, as uniforms_for gives", field, given, needed);
}

std::uint32_t component_bits(const UniformInfo& uniform, const UniformNumber& number) {
  const UniformTypeRow& type = describe(uniform.type);
  if (const float* real = std::get_if<float>(&number.value)) {
    if (type.scalar == ScalarKind::float32) return std::bit_cast<std::uint32_t>(*real);
    refuse(Mistake::invalid_value, "uniform '{}' has type {}, which takes ints, but got the float {}", uniform.name,
           type.name, *real);
  }
  const std::int64_t integer = std::get<std::int64_t>(number.value);
  if (type.scalar == ScalarKind::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(integer));
  if (type.scalar == ScalarKind::boolean) return integer != 0 ? 1 : 0;
  const std::int64_t lowest = type.scalar == ScalarKind::int32 ? INT32_MIN : 0;
  const std::int64_t highest = lowest + UINT32_MAX;
  if (integer < lowest || integer > highest) {
    refuse(Mistake::invalid_value, "uniform '{}' of type {} got {}; allowed: {} to {}", uniform.name, type.name,
           integer, lowest, highest);
  }
  return static_cast<std::uint32_t>(integer);
}

void check_number_count(const UniformElement& place, std::size_t given) {
  const UniformTypeRow& type = describe(place.uniform->type);
  const std::size_t each = type.bytes() / 4;
  const std::size_t elements = place.uniform->count - place.element;
  if (given > 0 && given % each == 0 && given / each <= elements) return;
  refuse(Mistake::wrong_data_size, "uniform '{}' got {} numbers, but is {} {} of {}; allowed: {}",
         place.element > 0 ? element_name(place.uniform->name, place.element) : place.uniform->name, given, elements,
         type.name, each,
         elements > 1 ? fmt::format("whole elements, up to {} numbers", elements * each) : fmt::to_string(each));
}

void set_textures(const ProgramDesc& program, std::span<TextureBinding> units, const UniformKey& key,
                  std::span<const TextureBinding> textures) {
  const std::vector<SamplerInfo>& samplers = program.interface.samplers;
  check_size("textures", units.size(), samplers.size());
  std::vector<std::size_t> elements{require_sampler(program, key)};
  const std::string& name = samplers[elements[0]].name;
  if (const std::optional<Subscript> first = split_subscript(name)) {
    while (const auto next =
               find_sampler(program.interface, element_name(first->array, first->index + elements.size())))
      elements.push_back(*next);
  }
  if (textures.size() > elements.size()) {
    refuse(Mistake::wrong_data_size, "sampler '{}' got {} textures; allowed: up to {}", name, textures.size(),
           elements.size());
  }
  for (std::size_t i = 0; i < textures.size(); ++i) units[elements[i]] = textures[i];
}

}  // namespace

UniformElement require_uniform(const ProgramDesc& program, const UniformKey& key) {
  const ProgramInterface& interface = program.interface;
  if (const std::optional<UniformElement> found = find_uniform(interface, key.text)) return *found;
  if (find_sampler(interface, key.text))
    refuse(Mistake::invalid_value, "uniform '{}' is a sampler; allowed: a texture", key.text);
  if (const std::optional<Subscript> subscript = split_subscript(key.text)) {
    if (const std::optional<UniformElement> array = find_uniform(interface, subscript->array)) {
      refuse(Mistake::out_of_range, "uniform '{}' has no element {}; allowed: 0 to {}", subscript->array,
             subscript->index, array->uniform->count - 1);
    }
  }
  refuse_key("uniform", key.text, interface.uniforms);
}

std::size_t require_sampler(const ProgramDesc& program, const UniformKey& key) {
  if (const std::optional<std::size_t> found = find_sampler(program.interface, key.text)) return *found;
  if (const std::optional<UniformElement> other = find_uniform(program.interface, key.text)) {
    refuse(Mistake::invalid_value, "uniform '{}' has type {}, but got a texture; allowed: numbers",
           other->uniform->name, name_of(other->uniform->type));
  }
  refuse_key("sampler", key.text, program.interface.samplers);
}

void set_uniform(const ProgramDesc& program, std::span<std::byte> bytes, const UniformKey& key,
                 const UniformValue& value) {
  const StandardFloatMode float_mode;
  check_size("uniforms", bytes.size(), program.interface.default_uniforms.size());
  const UniformElement place = require_uniform(program, key);
  const UniformInfo& uniform = *place.uniform;
  validate(uniform, bytes.size());

  std::vector<std::uint32_t> components(value.numbers().size());
  std::ranges::transform(value.numbers(), components.begin(),
                         [&](const UniformNumber& number) { return component_bits(uniform, number); });
  check_number_count(place, components.size());
  std::ranges::copy(std::as_bytes(std::span(components)),
                    &bytes[uniform.offset + place.element * describe(uniform.type).bytes()]);
}

void set_uniform(const ProgramDesc& program, UntypedUniforms& uniforms, const UniformKey& key,
                 const UniformValue& value) {
  if (value.textures().empty())
    set_uniform(program, uniforms.bytes, key, value);
  else
    set_textures(program, uniforms.textures, key, value.textures());
}

void set_uniform(const Program& program, UntypedUniforms& uniforms, const UniformKey& key, const UniformValue& value) {
  set_uniform(desc_of(program), uniforms, key, value);
}

UntypedUniforms uniforms_for(const ProgramDesc& program, const std::vector<UniformSetting>& settings) {
  UntypedUniforms uniforms{program.interface.default_uniforms,
                           std::vector<TextureBinding>(program.interface.samplers.size())};
  for (const auto& [key, value] : settings) set_uniform(program, uniforms, key, value);
  return uniforms;
}

UntypedUniforms uniforms_for(const Program& program, const std::vector<UniformSetting>& settings) {
  return uniforms_for(desc_of(program), settings);
}

}  // namespace twinpipe
