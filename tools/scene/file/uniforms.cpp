#include "twinpipe/tools/scene/file/uniforms.hpp"

#include <limits>

#include "twinpipe/tools/scene/file/state.hpp"
#include "twinpipe/tools/scene/file/transform.hpp"

namespace twinpipe::scene_file {
namespace {

std::vector<float> read_floats(const Node& node, const UniformTypeRow& type, const Transforms& transforms) {
  if (type.columns > 1) return transforms.read_matrix(node, type.rows);
  if (type.rows == 1) return {node.real()};
  std::vector<float> values(type.rows);
  std::ranges::transform(node.items(type.rows, type.rows), values.begin(), &Node::real);
  return values;
}

std::int32_t read_integer(const Node& node, UniformType type) {
  using Limits = std::numeric_limits<std::int32_t>;
  if (type == UniformType::bool1) return node.boolean() ? 1 : 0;
  return static_cast<std::int32_t>(node.integer(Limits::min(), Limits::max()));
}

void read_uniform(const Node& node, const UniformInfo& uniform, const Transforms& transforms, const Scene& scene,
                  SceneDraw& draw) {
  const UniformTypeRow& type = describe(uniform.type);
  const std::span<const Node> elements =
      uniform.count == 1 ? std::span(&node, 1) : std::span(node.items(1, uniform.count));
  if (type.scalar == ScalarKind::float32) {
    std::vector<float> values;
    for (const Node& element : elements) {
      std::ranges::copy(read_floats(element, type, transforms), std::back_inserter(values));
    }
    set_uniform(scene, draw, uniform.name, values);
  } else {
    std::vector<std::int32_t> values;
    for (const Node& element : elements) values.push_back(read_integer(element, uniform.type));
    set_uniform(scene, draw, uniform.name, std::span<const std::int32_t>(values));
  }
}

SceneBinding read_binding(const Node& node, const Named<SceneBinding>& textures) {
  if (node.kind != Node::Kind::table) return look_up(node, "texture", textures);
  SceneBinding binding;
  read_table(node, {required({"texture", [&](const Node& name) { binding = look_up(name, "texture", textures); }}),
                    field("sampler", binding.sampler)});
  return binding;
}

float aspect_ratio(const Rect& viewport) {
  return viewport.empty() ? 1 : static_cast<float>(viewport.width) / static_cast<float>(viewport.height);
}

}  // namespace

void read_uniforms(const Node& table, const Definitions& definitions, const Scene& scene, SceneDraw& draw) {
  const ProgramInterface& interface = item_at(scene.programs, draw.program).interface;
  const Transforms transforms(definitions.transforms, aspect_ratio(draw.viewport), definitions.time);
  std::vector<Field> fields;
  fields.reserve(interface.uniforms.size() + interface.samplers.size());
  for (const UniformInfo& uniform : interface.uniforms) {
    fields.push_back({uniform.name, [&](const Node& node) { read_uniform(node, uniform, transforms, scene, draw); }});
  }
  for (const SamplerInfo& sampler : interface.samplers) {
    fields.push_back({sampler.name, [&](const Node& node) {
                        set_texture(scene, draw, sampler.name, read_binding(node, definitions.textures));
                      }});
  }
  read_table(table, fields);
}

}  // namespace twinpipe::scene_file
