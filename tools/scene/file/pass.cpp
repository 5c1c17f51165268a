#include "twinpipe/tools/scene/file/pass.hpp"

#include <cmath>

#include <fmt/format.h>

#include "twinpipe/tools/scene/file/state.hpp"
#include "twinpipe/tools/scene/file/uniforms.hpp"

namespace twinpipe::scene_file {
namespace {

/// Scales the sides rather than the size, so that rectangles that touch still do.
Rect rescale(const Rect& rect, Size from, Size to) {
  const auto side = [](double position, int before, int after) {
    constexpr double reach = (1 << 30) - 1;  // The distance between two sides fits an int.
    return static_cast<int>(std::lround(std::clamp(position * after / before, -reach, reach)));
  };
  const int x = side(rect.x, from.width, to.width);
  const int y = side(rect.y, from.height, to.height);
  return {x, y, side(static_cast<double>(rect.x) + rect.width, from.width, to.width) - x,
          side(static_cast<double>(rect.y) + rect.height, from.height, to.height) - y};
}

/// The part of the mesh's layout that the program reads.
VertexLayout layout_for(const ProgramDesc& program, const Mesh& mesh, const Node& mesh_name) {
  VertexLayout layout;
  for (const AttributeInfo& attribute : program.interface.attributes) {
    const auto found = mesh.layout.find(attribute.name);
    if (found == mesh.layout.end() && attribute.is_used) {
      mesh_name.fail(
          fmt::format("'{0}' lacks the attribute '{1}', which program '{2}' reads; list its values, or give "
                      "all vertices one with {1}.constant = [...]",
                      mesh_name.text, attribute.name, program.name));
    }
    layout[attribute.name] = found != mesh.layout.end() ? found->second : constant_attribute();
  }
  return layout;
}

class PassReader {
 public:
  PassReader(const Definitions& definitions, Scene& scene) : definitions_(definitions), scene_(scene) {}

  void read_pass(const Node& table) {
    target_ = definitions_.targets.at(item_at(scene_.targets, picture_target).name);
    std::optional<SceneClear> clear;
    Node defaults;
    std::span<const Node> draws;
    read_table(table, {{"target", [&](const Node& node) { target_ = look_up(node, "target", definitions_.targets); }},
                       {"clear", [&](const Node& node) { clear = read_clear(node); }},
                       {"defaults", [&](const Node& node) { defaults.children = node.entries(); }},
                       {"draw", [&](const Node& node) { draws = repeated_tables(node); }}});
    if (draws.empty() && (!clear || !defaults.children.empty())) table.fail("has no [[pass.draw]]");

    add_clears(clear);
    for (const Node& draw : draws) add_draw(with_defaults(draw, defaults));
  }

 private:
  Rect read_rect(const Node& node) const {
    Rect rect;
    read(node, rect);
    return rescale(rect, target_.written_size, item_at(scene_.targets, target_.id).desc.size);
  }

  SceneClear read_clear(const Node& table) const {
    SceneClear clear{.target = target_.id, .origin = table.origin()};
    read_table(table, {field("color", clear.color),
                       field("depth", clear.depth),
                       {"scissor", [&](const Node& node) { clear.scissor = read_rect(node); }},
                       field("color_mask", clear.color_mask)});
    return clear;
  }

  /// A target's first pass clears all of it, so that a frame does not show the one before.
  void add_clears(const std::optional<SceneClear>& written) {
    if (started_targets_.insert(target_.id.index).second) {
      const bool covers_all = written && !written->scissor && written->color_mask == ColorMask{};
      SceneClear first = covers_all ? *written : SceneClear{.target = target_.id};
      first.color = first.color.value_or(Color{});
      first.depth = first.depth.value_or(1);
      scene_.commands.emplace_back(std::move(first));
      if (covers_all) return;
    }
    if (written) scene_.commands.emplace_back(*written);
  }

  void add_draw(const Node& table) {
    const Mesh no_mesh;
    const Mesh* mesh = &no_mesh;
    SceneDraw draw;
    std::optional<std::size_t> count;
    const auto read_program_name = [&](const Node& name) {
      draw = make_draw(scene_, look_up(name, "program", definitions_.programs), {}, target_.id);
      if (table.find("mesh") == nullptr) do_without_mesh(table, draw);
    };
    const auto read_mesh_name = [&](const Node& name) {
      mesh = &look_up(name, "mesh", definitions_.meshes);
      draw.attributes = resolve_layout(program_of(draw), layout_for(program_of(draw), *mesh, name));
      draw.vertex_buffers = mesh->buffers;
      draw.indices = mesh->indices;
      draw.count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    };
    read_table(table, {required({"program", read_program_name}),
                       {"mesh", read_mesh_name},
                       field("topology", draw.state.topology),
                       field("clip", draw.state.clip),
                       field("raster", draw.state.raster),
                       field("depth", draw.state.depth),
                       field("blend", draw.state.blend),
                       field("color_mask", draw.state.color_mask),
                       {"viewport", [&](const Node& node) { draw.viewport = read_rect(node); }},
                       {"scissor", [&](const Node& node) { draw.scissor = read_rect(node); }},
                       field("first", draw.first),
                       field("count", count),
                       {"uniforms", [&](const Node& node) { read_uniforms(node, definitions_, scene_, draw); }},
                       {"update", [&](const Node& node) { read_updates(node, *mesh, scene_); }}});
    draw.count = count.value_or(draw.count - std::min(draw.first, draw.count));
    draw.origin = table.origin();
    bind_white_where_unbound(draw);
    scene_.commands.emplace_back(std::move(draw));
  }

  const ProgramDesc& program_of(const SceneDraw& draw) const { return item_at(scene_.programs, draw.program); }

  /// For a vertex shader that works from gl_VertexID.
  void do_without_mesh(const Node& table, SceneDraw& draw) const {
    if (std::ranges::any_of(program_of(draw).interface.attributes, &AttributeInfo::is_used)) {
      table.fail("the key 'mesh' is missing");
    }
    if (table.find("count") == nullptr) table.fail("needs a 'mesh', or a 'count' of vertices");
    std::ranges::fill(draw.attributes, constant_attribute());
  }

  void bind_white_where_unbound(SceneDraw& draw) {
    for (std::size_t unit = 0; unit < draw.textures.size(); ++unit) {
      SceneBinding& binding = draw.textures[unit];
      if (!program_of(draw).interface.samplers[unit].is_used) continue;
      if (!std::holds_alternative<std::monostate>(binding.source)) continue;
      if (!white_) white_ = scene_.add(SceneTexture{.name = "white", .image = Image({1, 1}, {255, 255, 255, 255})});
      binding = {*white_, nearest_sampler};
    }
  }

  const Definitions& definitions_;
  Scene& scene_;
  TargetDefinition target_;  ///< Of the pass being read.
  std::set<std::size_t> started_targets_;
  std::optional<TextureId> white_;
};

}  // namespace

void read_passes(const Node& passes, const Definitions& definitions, Scene& scene) {
  PassReader reader(definitions, scene);
  for (const Node& pass : repeated_tables(passes)) reader.read_pass(pass);
}

}  // namespace twinpipe::scene_file
