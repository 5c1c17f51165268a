#include "twinpipe/pipeline/device/validation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe {
namespace {

/// A field's name in up to three parts, such as "attribute 'uv'.stride". It is put together only for a message.
struct Field {
  std::string_view kind{}, name{}, member{};

  Field(const char* whole_name) : kind(whole_name) {}
  Field(std::string_view of_kind, std::string_view with_name, std::string_view its_member = {})
      : kind(of_kind), name(with_name), member(its_member) {}

  Field dot(std::string_view its_member) const { return {kind, name, its_member}; }

  std::string text() const {
    return fmt::format("{}{}{}{}", kind, name.empty() ? "" : fmt::format(" '{}'", name), member.empty() ? "" : ".",
                       member);
  }
};

template <class... Arguments>
[[noreturn]] void refuse(Mistake mistake, const Field& field, fmt::format_string<Arguments...> complaint,
                         Arguments&&... arguments) {
  throw ValidationError(mistake, field.text() + " " + fmt::format(complaint, std::forward<Arguments>(arguments)...));
}

template <class Enum>
void check_enum(const Field& field, Enum value) {
  if (is_valid(value)) return;
  refuse(Mistake::invalid_enum, field, "is {}; allowed: {}", static_cast<int>(value),
         fmt::join(names_of<Enum>(), ", "));
}

template <class T>
void check_between(Mistake mistake, const Field& field, T value, std::type_identity_t<T> low,
                   std::type_identity_t<T> high) {
  const bool is_inside = value >= low && value <= high;  // False for NaN.
  if (!is_inside) refuse(mistake, field, "is {}; allowed: {} to {}", value, low, high);
}

void check_is_number(const Field& field, float value) {
  if (std::isnan(value)) refuse(Mistake::invalid_value, field, "is NaN; allowed: any number");
}

void check_size(const Field& field, Size size, int smallest, int largest) {
  if (std::min(size.width, size.height) >= smallest && std::max(size.width, size.height) <= largest) return;
  refuse(Mistake::invalid_size, field, "is {}x{}; allowed: {} to {} each way", size.width, size.height, smallest,
         largest);
}

void check_count(const Field& field, std::size_t given, std::size_t needed) {
  if (given != needed) refuse(Mistake::wrong_data_size, field, "has size {}; allowed: exactly {}", given, needed);
}

void check_span(const Field& field, std::size_t first, std::size_t count, std::size_t available,
                std::string_view things) {
  if (first <= available && count <= available - first) return;
  refuse(Mistake::out_of_range, field, "takes {} {} from {} on; allowed: within the {} there are", count, things, first,
         available);
}

template <class Desc>
void check_handle(const Field& field, const Handle<Desc>& handle, const Backend& backend) {
  if (!handle) refuse(Mistake::missing_resource, field, "is empty; allowed: a resource made by this device");
  if (handle.owner() != &backend)
    refuse(Mistake::foreign_resource, field, "belongs to another device; allowed: a resource made by this one");
}

void check_format(const Field& field, Format format, bool is_depth) {
  check_enum(field, format);
  if (describe(format).is_depth == is_depth) return;
  std::vector<std::string_view> allowed;
  for (const FormatRow& row : enum_table<Format>) {
    if (row.is_depth == is_depth) allowed.push_back(row.name);
  }
  refuse(Mistake::wrong_format, field, "has format {}; allowed: {}", name_of(format), fmt::join(allowed, ", "));
}

void check_texture(const Field& field, const Texture& texture, bool is_depth, const Backend& backend) {
  check_handle(field, texture, backend);
  check_format(field, texture.desc().format, is_depth);
}

void check_has_attachment(bool has_color, bool has_depth) {
  if (!has_color && !has_depth)
    refuse(Mistake::missing_resource, "target", "has no attachment; allowed: color, depth or both");
}

void check_target(const Target& target, const std::optional<Rect>& scissor, const Backend& backend) {
  check_has_attachment(static_cast<bool>(target.color), static_cast<bool>(target.depth));
  if (target.color) check_texture("target.color", target.color, false, backend);
  if (target.depth) check_texture("target.depth", target.depth, true, backend);
  if (target.depth && target.depth.desc().size != target.size()) {
    const Size depth = target.depth.desc().size;
    refuse(Mistake::mismatched_attachments, "target.depth", "is {}x{}; allowed: {}x{}, as target.color", depth.width,
           depth.height, target.size().width, target.size().height);
  }
  if (scissor) check_size("scissor", scissor->size(), 0, std::numeric_limits<int>::max());
}

void check_blend_function(const Field& field, const BlendFunction& function) {
  check_enum(field.dot("source"), function.source);
  check_enum(field.dot("destination"), function.destination);
  check_enum(field.dot("equation"), function.equation);
}

void check_sampler(const Field& field, const Sampler& sampler) {
  check_enum(field.dot("min_filter"), sampler.min_filter);
  check_enum(field.dot("mag_filter"), sampler.mag_filter);
  check_enum(field.dot("wrap_s"), sampler.wrap_s);
  check_enum(field.dot("wrap_t"), sampler.wrap_t);
  check_is_number(field.dot("lod_bias"), sampler.lod_bias);
  check_is_number(field.dot("max_lod"), sampler.max_lod);
  check_between(Mistake::invalid_value, field.dot("min_lod"), sampler.min_lod, -std::numeric_limits<float>::infinity(),
                sampler.max_lod);
}

void check_attributes(const std::vector<AttributeInfo>& attributes) {
  constexpr Mistake mistake = Mistake::invalid_program;
  for (const AttributeInfo& attribute : attributes) {
    const Field field("attribute", attribute.name);
    check_between(mistake, field.dot("components"), attribute.components, 1, 4);
    check_between(mistake, field.dot("location"), attribute.location, 0, limits::max_vertex_attributes - 1);
    const AttributeInfo& first = *std::ranges::find(attributes, attribute.location, &AttributeInfo::location);
    if (&first != &attribute) {
      refuse(mistake, field.dot("location"), "is {}, as is that of '{}'; allowed: one of its own", attribute.location,
             first.name);
    }
  }
}

void check_varyings(const std::vector<VaryingInfo>& varyings) {
  for (const VaryingInfo& varying : varyings) {
    check_between(Mistake::invalid_program, {"varying", varying.name, "components"}, varying.components, 1, 4);
  }
  const auto stray = std::ranges::is_sorted_until(varyings, {}, &VaryingInfo::interpolation);
  if (stray == varyings.end()) return;
  refuse(Mistake::invalid_program, {"varying", stray->name},
         "follows '{}'; allowed: the smooth ones first, then the noperspective, then the flat", std::prev(stray)->name);
}

void check_vertex_input(const Draw& draw, const Backend& backend) {
  const std::vector<AttributeInfo>& names = draw.program.desc().interface.attributes;
  check_count("attributes", draw.attributes.size(), names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const VertexAttribute& attribute = draw.attributes[i];
    validate(attribute, names[i].name);
    if (attribute.constant) continue;
    const Field field("attribute", names[i].name, "buffer");
    if (std::cmp_greater_equal(attribute.buffer, draw.vertex_buffers.size())) {
      refuse(Mistake::missing_resource, field, "is {}; allowed: one of the draw's {} vertex buffers", attribute.buffer,
             draw.vertex_buffers.size());
    }
    check_handle(field, draw.vertex_buffers[attribute.buffer], backend);
  }
  if (draw.indices.buffer) {
    check_handle("indices.buffer", draw.indices.buffer, backend);
    check_enum("indices.type", draw.indices.type);
  }
  check_span("draw", draw.first, draw.count,
             available_elements(draw).value_or(std::numeric_limits<std::int32_t>::max()),
             draw.indices.buffer ? "indices" : "vertices");
}

}  // namespace

void validate(const BufferDesc& desc) {
  check_between(Mistake::invalid_size, "buffer.size", desc.size, 0, limits::max_buffer_bytes);
  check_enum("buffer.usage", desc.usage);
}

void validate(const TextureDesc& desc) {
  check_size("texture.size", desc.size, 1, limits::max_texture_size);
  check_enum("texture.format", desc.format);
}

void validate(const TargetDesc& desc) {
  check_size("target.size", desc.size, 1, limits::max_texture_size);
  check_has_attachment(desc.color.has_value(), desc.depth.has_value());
  if (desc.color) check_format("target.color", *desc.color, false);
  if (desc.depth) check_format("target.depth", *desc.depth, true);
}

void validate(const ProgramDesc& desc) {
  constexpr Mistake mistake = Mistake::invalid_program;
  const ProgramInterface& interface = desc.interface;
  const Field program("program", desc.name);
  check_between(mistake, program.dot("attributes"), interface.attributes.size(), 0, limits::max_vertex_attributes);
  check_attributes(interface.attributes);
  check_varyings(interface.varyings);
  check_between(mistake, program.dot("varying_components"), interface.varying_components(), 0,
                limits::max_varying_components);
  check_between(mistake, program.dot("samplers"), interface.samplers.size(), 0, limits::max_samplers);
  check_between(mistake, program.dot("uniform_bytes"), interface.default_uniforms.size(), 0, limits::max_uniform_bytes);
  if (interface.depth_range_offset) {
    check_span(program.dot("depth_range_offset"), *interface.depth_range_offset, 3 * sizeof(float),
               interface.default_uniforms.size(), "uniform bytes");
  }
  for (const UniformInfo& uniform : interface.uniforms) validate(uniform, interface.default_uniforms.size());
}

void validate(const UniformInfo& uniform, std::size_t uniform_bytes) {
  const Field field("uniform", uniform.name);
  check_enum(field.dot("type"), uniform.type);
  check_between(Mistake::invalid_program, field.dot("count"), uniform.count, 1, limits::max_uniform_bytes);
  check_span(field, uniform.offset, uniform.bytes(), uniform_bytes, "uniform bytes");
}

void validate(const RenderState& state) {
  check_enum("topology", state.topology);
  check_enum("clip.origin", state.clip.origin);
  check_enum("clip.depth", state.clip.depth);
  check_enum("raster.cull", state.raster.cull);
  check_enum("raster.front_face", state.raster.front_face);
  check_enum("depth.compare", state.depth.compare);
  check_between(Mistake::invalid_value, "depth.range.near_depth", state.depth.range.near_depth, 0, 1);
  check_between(Mistake::invalid_value, "depth.range.far_depth", state.depth.range.far_depth, 0, 1);
  check_blend_function("blend.color", state.blend.color);
  check_blend_function("blend.alpha", state.blend.alpha);
}

void validate(const VertexAttribute& attribute, std::string_view name) {
  if (attribute.constant) return;
  constexpr Mistake mistake = Mistake::invalid_layout;
  const Field field("attribute", name);
  check_between(mistake, field.dot("buffer"), attribute.buffer, 0, limits::max_vertex_attributes - 1);
  check_enum(field.dot("type"), attribute.type);
  check_between(mistake, field.dot("components"), attribute.components, 1, 4);
  check_between(mistake, field.dot("offset"), attribute.offset, 0, limits::max_buffer_bytes);
  check_between(mistake, field.dot("stride"), attribute.stride, 0, limits::max_vertex_stride);
}

void validate(const Image& image) {
  check_size("image.size", image.size, 1, limits::max_texture_size);
  check_count("image.pixels", image.pixels.size(), image.size.area());
}

void validate(const Program& program, const Backend& backend) { check_handle("program", program, backend); }

void validate(const Texture& texture, std::string_view field, const Backend& backend) {
  check_handle({field, {}}, texture, backend);
}

void validate(const Clear& clear, const Backend& backend) {
  check_target(clear.target, clear.scissor, backend);
  if (clear.depth) check_between(Mistake::invalid_value, "clear.depth", *clear.depth, 0, 1);
}

void validate(const Draw& draw, const Backend& backend) {
  check_target(draw.target, draw.scissor, backend);
  validate(draw.program, backend);
  validate(draw.state);
  check_size("viewport", draw.viewport.size(), 0, limits::max_texture_size);
  check_between(Mistake::invalid_value, "viewport.x", draw.viewport.x, -limits::max_viewport_offset,
                limits::max_viewport_offset);
  check_between(Mistake::invalid_value, "viewport.y", draw.viewport.y, -limits::max_viewport_offset,
                limits::max_viewport_offset);
  check_vertex_input(draw, backend);

  const ProgramInterface& interface = draw.program.desc().interface;
  check_count("uniforms", draw.uniforms.size(), interface.default_uniforms.size());
  check_count("textures", draw.textures.size(), interface.samplers.size());
  for (std::size_t unit = 0; unit < draw.textures.size(); ++unit) {
    const Field field("sampler", interface.samplers[unit].name);
    check_sampler(field, draw.textures[unit].sampler);
    if (draw.textures[unit].texture) check_texture(field.dot("texture"), draw.textures[unit].texture, false, backend);
  }
}

void validate(const UpdateBuffer& update, const Backend& backend) {
  check_handle("buffer", update.buffer, backend);
  check_span("buffer update", update.offset, update.bytes.size(), update.buffer.desc().size, "bytes");
}

void validate(const UpdateTexture& update, const Backend& backend) {
  check_texture("texture", update.texture, false, backend);
  check_between(Mistake::out_of_range, "level", update.level, 0, update.texture.desc().levels() - 1);
  const Size size = level_size(update.texture.desc().size, update.level);
  const Rect& region = update.region;
  check_between(Mistake::out_of_range, "region.x", region.x, 0, size.width);
  check_between(Mistake::out_of_range, "region.y", region.y, 0, size.height);
  check_between(Mistake::out_of_range, "region.width", region.width, 0, size.width - region.x);
  check_between(Mistake::out_of_range, "region.height", region.height, 0, size.height - region.y);
  check_count("texels", update.texels.size(), region.size().area() * client_texel_bytes);
}

void validate(const ReadPixels& read, const Backend& backend) {
  check_handle("texture", read.texture, backend);
  check_enum("order", read.order);
  check_count("destination", read.destination.size(), read.texture.desc().size.area() * client_texel_bytes);
}

std::optional<std::size_t> available_elements(const Draw& draw) {
  if (draw.indices.buffer) {
    return is_valid(draw.indices.type) ? draw.indices.buffer.desc().size / describe(draw.indices.type).bytes : 0;
  }
  std::optional<std::size_t> fewest;
  for (const VertexAttribute& attribute : draw.attributes) {
    if (attribute.constant || !is_valid(attribute.type) || attribute.components < 1) continue;
    if (static_cast<std::size_t>(attribute.buffer) >= draw.vertex_buffers.size()) continue;
    if (const Buffer& buffer = draw.vertex_buffers[attribute.buffer]) {
      const std::size_t vertices = attribute.vertices_in(buffer.desc().size);
      fewest = std::min(fewest.value_or(vertices), vertices);
    }
  }
  return fewest;
}

std::optional<Warning> sampling_problem(const Draw& draw, std::size_t unit) {
  const auto& [texture, sampler] = draw.textures[unit];
  const auto warning = [&](WarningKind kind, std::string_view cause) {
    const ProgramDesc& program = draw.program.desc();
    return Warning{kind, fmt::format("{}: sampler '{}' of program '{}' {}, so it reads (0, 0, 0, 1)", name_of(kind),
                                     program.interface.samplers[unit].name, program.name, cause)};
  };
  // GL 4.6 §8.17 "Texture Completeness" and §9.3.1 "Rendering Feedback Loops".
  if (!texture) return warning(WarningKind::incomplete_texture, "has no texture");
  if (texture == draw.target.color)
    return warning(WarningKind::feedback_loop, "has the texture that is being drawn into");
  if (describe(sampler.min_filter).between_levels && texture.desc().levels() != full_level_count(texture.desc().size)) {
    return warning(WarningKind::incomplete_texture,
                   fmt::format("has min_filter {} but a texture without mipmaps", name_of(sampler.min_filter)));
  }
  return std::nullopt;
}

}  // namespace twinpipe
