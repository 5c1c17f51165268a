#include "twinpipe/tools/scene/scene.hpp"

#include <fmt/format.h>

#include "twinpipe/tools/scene/spelling.hpp"

namespace twinpipe {
namespace {

template <class Item>
SceneId<Item> append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return {items.size() - 1};
}

const UniformInfo& find_uniform(const ProgramDesc& program, std::string_view name) {
  std::vector<std::string_view> names;
  for (const UniformInfo& uniform : program.interface.uniforms) {
    if (uniform.name == name) return uniform;
    names.push_back(uniform.name);
  }
  throw ValidationError(Mistake::unknown_name, unknown_name_message("uniform", name, names));
}

template <class Number>
void store_uniform(const ProgramDesc& program, SceneDraw& draw, std::string_view name, std::span<const Number> values) {
  const UniformInfo& uniform = find_uniform(program, name);
  const UniformTypeRow& type = describe(uniform.type);
  if ((type.scalar == ScalarKind::float32) != std::is_floating_point_v<Number>) {
    throw ValidationError(Mistake::invalid_value,
                          fmt::format("uniform '{}' has type {}, which takes {}", name, type.name,
                                      type.scalar == ScalarKind::float32 ? "floats" : "ints"));
  }
  if (values.empty() || values.size_bytes() % type.bytes() != 0 || values.size_bytes() > uniform.bytes()) {
    throw ValidationError(Mistake::wrong_data_size,
                          fmt::format("uniform '{}' got {} numbers, but is {} {} of {}", name, values.size(),
                                      uniform.count, type.name, type.rows * type.columns));
  }
  if (draw.uniforms.empty()) draw.uniforms = program.interface.default_uniforms;
  draw.uniforms.resize(program.interface.default_uniforms.size());
  std::ranges::copy(std::as_bytes(values), draw.uniforms.data() + uniform.offset);
}

}  // namespace

ProgramId Scene::add(ProgramDesc program) { return append(programs, std::move(program)); }
BufferId Scene::add(SceneBuffer buffer) { return append(buffers, std::move(buffer)); }
TextureId Scene::add(SceneTexture texture) { return append(textures, std::move(texture)); }
TargetId Scene::add(SceneTarget target) { return append(targets, std::move(target)); }

SceneDraw make_draw(const Scene& scene, ProgramId program, const VertexLayout& layout, TargetId target) {
  const ProgramDesc& desc = item_at(scene.programs, program);
  return {.target = target,
          .program = program,
          .viewport = whole(item_at(scene.targets, target).desc.size),
          .attributes = resolve_layout(desc, layout),
          .uniforms = desc.interface.default_uniforms,
          .textures = std::vector<SceneBinding>(desc.interface.samplers.size())};
}

void set_uniform(const Scene& scene, SceneDraw& draw, std::string_view name, std::span<const float> values) {
  store_uniform(item_at(scene.programs, draw.program), draw, name, values);
}

void set_uniform(const Scene& scene, SceneDraw& draw, std::string_view name, std::span<const std::int32_t> values) {
  store_uniform(item_at(scene.programs, draw.program), draw, name, values);
}

void set_texture(const Scene& scene, SceneDraw& draw, std::string_view name, const SceneBinding& binding) {
  const std::vector<SamplerInfo>& samplers = item_at(scene.programs, draw.program).interface.samplers;
  const auto found = std::ranges::find(samplers, name, &SamplerInfo::name);
  if (found == samplers.end()) {
    std::vector<std::string_view> names(samplers.size());
    std::ranges::transform(samplers, names.begin(), &SamplerInfo::name);
    throw ValidationError(Mistake::unknown_name, unknown_name_message("sampler", name, names));
  }
  draw.textures.resize(samplers.size());
  draw.textures[found - samplers.begin()] = binding;
}

}  // namespace twinpipe
