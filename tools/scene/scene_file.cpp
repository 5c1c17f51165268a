#include "twinpipe/tools/scene/scene_file.hpp"

#include <fmt/format.h>

#include "twinpipe/tools/image/files.hpp"
#include "twinpipe/tools/scene/file/pass.hpp"
#include "twinpipe/tools/scene/file/program.hpp"
#include "twinpipe/tools/scene/file/texture.hpp"
#include "twinpipe/tools/scene/file/transform.hpp"

namespace twinpipe {
namespace scene_file {
namespace {

constexpr int file_format = 1;
constexpr Size default_size{512, 512};

void check_format(const Node& node) {
  if (node.kind != Node::Kind::integer || node.number != file_format) {
    node.fail_expecting(fmt::format("{}, the format that this version reads", file_format));
  }
}

/// "none", or a format for that kind of attachment.
Field attachment_field(std::string_view key, bool is_depth, std::optional<Format>& format) {
  return {key, [is_depth, &format](const Node& node) {
            Named<std::optional<Format>> formats{{"none", std::nullopt}};
            for (const FormatRow& row : enum_table<Format>) {
              if (row.is_depth == is_depth) formats.emplace(row.name, row.value);
            }
            format = look_up(node, "format", formats);
          }};
}

class SceneReader {
 public:
  SceneReader(const std::filesystem::path& path, const SceneOptions& options)
      : folder_(path.parent_path()), options_(options), definitions_{.time = options.time} {
    scene_.files.push_back(path);
    set_size(default_size);
  }

  Scene read_all(const Node& root) && {
    // First, as another format may have other keys.
    if (const Node* format = root.find("format")) check_format(*format);
    read_table(root, {required({"format", check_format}),
                      {"size", [&](const Node& node) { read_size(node); }},
                      for_each("program", &SceneReader::add_program),
                      for_each("mesh", &SceneReader::add_mesh),
                      for_each("texture", &SceneReader::add_texture),
                      for_each("target", &SceneReader::add_target),
                      {"transform", [&](const Node& node) { define_transforms(node); }},
                      {"pass", [&](const Node& node) { read_passes(node, definitions_, scene_); }}});
    if (scene_.commands.empty()) root.fail("the scene has no [[pass]], so it draws nothing; is the file cut short?");
    return std::move(scene_);
  }

 private:
  /// For the tables [key.NAME].
  Field for_each(std::string_view key, void (SceneReader::*add)(const Node&)) {
    return {key, [this, add](const Node& tables) {
              for (const Node& table : tables.entries()) {
                if (table.kind != Node::Kind::table) table.fail(fmt::format("belongs under [{}.NAME]", tables.key));
                (this->*add)(table);
              }
            }};
  }

  SceneTarget& picture() { return scene_.targets[picture_target.index]; }

  void set_size(Size size) {
    picture().desc.size = options_.size.value_or(size);
    definitions_.targets[picture().name] = {picture_target, size};
  }

  void read_size(const Node& node) {
    Size size;
    read(node, size);
    set_size(size);
  }

  void add_program(const Node& table) {
    definitions_.programs[table.key] = read_program(table, folder_, options_.loop_limit, scene_);
  }

  void add_mesh(const Node& table) { definitions_.meshes[table.key] = read_mesh(table, scene_); }

  void add_texture(const Node& table) {
    const TextureId id = read_texture(table, folder_, scene_);
    const bool mipmapped = item_at(scene_.textures, id).mipmaps == Mipmaps::generate;
    definitions_.textures[table.key] = {id, mipmapped ? trilinear_sampler : bilinear_sampler};
  }

  void add_target(const Node& table) {
    if (table.key == picture().name) {
      read_table(table, {attachment_field("depth", true, picture().desc.depth)});
      return;
    }
    if (definitions_.textures.contains(table.key)) table.fail("a texture has this name too");
    TargetDesc desc = color_and_depth(scene_.size());
    std::optional<Size> size;
    read_table(table, {field("size", size), attachment_field("color", false, desc.color),
                       attachment_field("depth", true, desc.depth)});
    desc.size = size.value_or(desc.size);

    const TargetId id = scene_.add(SceneTarget{.name = table.key, .desc = desc, .origin = table.origin()});
    definitions_.targets[table.key] = {id, size.value_or(definitions_.targets[picture().name].written_size)};
    if (desc.color) definitions_.textures[table.key] = {id, bilinear_sampler};
  }

  void define_transforms(const Node& table) {
    const Transforms checked(table, 1, definitions_.time);  // Even those that no draw uses.
    definitions_.transforms = table;
  }

  std::filesystem::path folder_;
  SceneOptions options_;
  Definitions definitions_;
  Scene scene_{default_size};
};

}  // namespace
}  // namespace scene_file

Scene read_scene(const std::filesystem::path& path, const SceneOptions& options) {
  return parse_scene(read_file(path), path, options);
}

Scene parse_scene(std::string_view text, const std::filesystem::path& path, const SceneOptions& options) {
  const std::string name = path.string();
  const scene_file::Node root = scene_file::parse_toml(text, name);
  if (root.children.empty()) root.fail("the file is empty; a scene starts with the line: format = 1");
  return scene_file::SceneReader(path, options).read_all(root);
}

}  // namespace twinpipe
