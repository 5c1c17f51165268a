#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe {
namespace {

template <class Item>
SceneId<Item> append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return {items.size() - 1};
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

SceneDraw make_screen_draw(Scene& scene, ProgramId program, TargetId target) {
  constexpr std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  SceneDraw draw = make_draw(scene, program, {}, target);
  draw.attributes.at(0) = {.components = 2};
  draw.vertex_buffers = {scene.add(scene_buffer(corners))};
  draw.count = 3;
  return draw;
}

void set_uniform(const Scene& scene, SceneDraw& draw, const UniformKey& key, const UniformValue& value) {
  const ProgramDesc& program = item_at(scene.programs, draw.program);
  if (draw.uniforms.empty()) draw.uniforms = program.interface.default_uniforms;
  set_uniform(program, draw.uniforms, key, value);
}

void set_texture(const Scene& scene, SceneDraw& draw, const UniformKey& key, const SceneBinding& binding) {
  const ProgramDesc& program = item_at(scene.programs, draw.program);
  const std::size_t unit = require_sampler(program, key);
  draw.textures.resize(program.interface.samplers.size());
  draw.textures[unit] = binding;
}

}  // namespace twinpipe
