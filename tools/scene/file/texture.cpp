#include "twinpipe/tools/scene/file/texture.hpp"

#include "twinpipe/pipeline/state/limits.hpp"
#include "twinpipe/tools/image/image_file.hpp"
#include "twinpipe/tools/scene/file/fields.hpp"

namespace twinpipe::scene_file {
namespace {

Image read_picture_file(const Node& node, const std::filesystem::path& folder, Scene& scene) {
  const std::filesystem::path& path = scene.files.emplace_back(folder / node.string());
  try {
    return read_image(path);
  } catch (const FileError& error) {
    node.fail(error.what());
  }
}

Image read_pixels(const Node& node) {
  const std::vector<Node>& rows = node.items(1, limits::max_texture_size);
  const std::size_t width = rows.front().items(1, limits::max_texture_size).size();
  Image image;
  image.size = {static_cast<int>(width), static_cast<int>(rows.size())};
  for (const Node& row : rows) {
    for (const Node& pixel : row.items(width, width)) read(pixel, image.pixels.emplace_back());
  }
  return image;
}

Image read_checker(const Node& table) {
  Size size{256, 256};
  Size cells{8, 8};
  std::array<Rgba8, 2> colors{{{255, 255, 255, 255}, {0, 0, 0, 255}}};
  read_table(table, {field("size", size), field("cells", cells), field("colors", colors)});

  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.at(x, y) = colors[(x * cells.width / size.width + y * cells.height / size.height) % 2];
    }
  }
  return image;
}

}  // namespace

TextureId read_texture(const Node& table, const std::filesystem::path& folder, Scene& scene) {
  Image image;
  bool mipmaps = true;
  read_choice(table,
              {{"file", [&](const Node& node) { image = read_picture_file(node, folder, scene); }},
               {"pixels", [&](const Node& node) { image = read_pixels(node); }},
               {"checker", [&](const Node& node) { image = read_checker(node); }}},
              {field("mipmaps", mipmaps)});
  return scene.add(SceneTexture{.name = table.key,
                                .image = std::move(image),
                                .mipmaps = mipmaps ? Mipmaps::generate : Mipmaps::none,
                                .origin = table.origin()});
}

}  // namespace twinpipe::scene_file
