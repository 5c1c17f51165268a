#include "twinpipe/tools/scene/file/uniforms.hpp"

#include <limits>

#include <fmt/format.h>

#include "twinpipe/pipeline/device/spelling.hpp"
#include "twinpipe/tools/scene/file/state.hpp"
#include "twinpipe/tools/scene/file/transform.hpp"

namespace twinpipe::scene_file {
namespace {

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

template <class Integer>
std::int64_t read_integer(const Node& node) {
  return node.integer(std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max());
}

bool is_word(const Node& node, std::string_view word) { return node.kind == Node::Kind::text && node.text == word; }

/// A value's name is GL's: tables add ".member" to it, and lists of anything but numbers "[index]".
class UniformReader {
 public:
  UniformReader(const Definitions& definitions, const Scene& scene, SceneDraw& draw)
      : definitions_(definitions),
        scene_(scene),
        draw_(draw),
        interface_(item_at(scene.programs, draw.program).interface),
        transforms_(definitions.transforms, aspect_ratio(draw.viewport), definitions.time) {
    for (const UniformInfo& uniform : interface_.uniforms) names_.push_back(uniform.name);
    for (const SamplerInfo& sampler : interface_.samplers) names_.push_back(sampler.name);
  }

  void read_value(const Node& node, const std::string& name) {
    if (const std::optional<UniformElement> place = find_uniform(interface_, name)) {
      read_uniform(node, name, *place);
    } else if (node.kind == Node::Kind::list && has_name_starting(name + "[")) {
      for (std::size_t i = 0; i < node.children.size(); ++i) read_value(node.children[i], element_name(name, i));
    } else if (find_sampler(interface_, name)) {
      set_texture(scene_, draw_, name, read_binding(node, definitions_.textures));
    } else if (has_name_starting(name + ".")) {
      for (const Node& member : node.entries()) read_value(member, fmt::format("{}.{}", name, member.key));
    } else if (has_name_starting(name + "[")) {
      node.fail_expecting("a list");
    } else {
      const Node table{.key = "uniforms", .file = node.file, .line = node.line};
      table.fail(unknown_name_message("uniform", name, names_));
    }
  }

 private:
  bool has_name_starting(const std::string& prefix) const {
    return std::ranges::any_of(names_, [&](std::string_view name) { return name.starts_with(prefix); });
  }

  void read_uniform(const Node& node, const std::string& name, const UniformElement& place) {
    const UniformInfo& uniform = *place.uniform;
    const bool is_array = uniform.count > 1 && name == uniform.name;
    std::vector<UniformNumber> numbers;
    for (const Node& element : is_array ? std::span(node.items(1, uniform.count)) : std::span(&node, 1)) {
      std::ranges::copy(read_element(element, describe(uniform.type)), std::back_inserter(numbers));
    }
    set_uniform(scene_, draw_, name, numbers);
  }

  std::vector<UniformNumber> read_element(const Node& node, const UniformTypeRow& type) const {
    if (type.columns > 1) {
      const std::vector<float> matrix = transforms_.read_matrix(node, type.rows, type.columns);
      return {matrix.begin(), matrix.end()};
    }
    if (type.rows == 1) return {read_number(node, type.scalar)};
    if (is_word(node, "resolution") && type.rows < 4 && type.scalar != ScalarKind::boolean) {
      const std::array resolution{draw_.viewport.width, draw_.viewport.height, 1};
      return {resolution.begin(), resolution.begin() + type.rows};
    }
    std::vector<UniformNumber> numbers;
    for (const Node& item : node.items(type.rows, type.rows)) numbers.push_back(read_number(item, type.scalar));
    return numbers;
  }

  UniformNumber read_number(const Node& node, ScalarKind kind) const {
    switch (kind) {
      case ScalarKind::boolean: return node.boolean();
      case ScalarKind::int32: return read_integer<std::int32_t>(node);
      case ScalarKind::uint32:
        if (node.kind == Node::Kind::boolean) return node.boolean();  // A block lists its bools as uints.
        return read_integer<std::uint32_t>(node);
      case ScalarKind::float32: break;
    }
    if (is_word(node, "time")) return definitions_.time;
    if (node.kind == Node::Kind::text) node.fail_expecting("a number or \"time\"");
    return node.real();
  }

  const Definitions& definitions_;
  const Scene& scene_;
  SceneDraw& draw_;
  const ProgramInterface& interface_;
  Transforms transforms_;
  std::vector<std::string_view> names_;
};

}  // namespace

void read_uniforms(const Node& table, const Definitions& definitions, const Scene& scene, SceneDraw& draw) {
  UniformReader reader(definitions, scene, draw);
  for (const Node& entry : table.entries()) reader.read_value(entry, entry.key);
}

}  // namespace twinpipe::scene_file
