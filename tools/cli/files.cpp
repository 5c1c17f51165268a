#include "twinpipe/tools/cli/files.hpp"

#include <cctype>

#include <fmt/core.h>

#include "twinpipe/tools/model/model_file.hpp"
#include "twinpipe/tools/model/model_scene.hpp"

namespace twinpipe::cli {
namespace {

constexpr Size default_model_size{1024, 768};

Scene load_model_scene(const std::filesystem::path& path, const SceneOptions& options) {
  const Model model = load_model(path);
  for (const std::string& warning : model.warnings) fmt::print(stderr, "twinpipe: warning: {}\n", warning);
  Scene scene = model_scene(model, options.size.value_or(default_model_size));
  scene.files.push_back(path);
  for (const ModelImage& image : model.images) scene.files.emplace_back(image.name);  // Its path, unless embedded.
  return scene;
}

}  // namespace

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return std::ranges::equal(path.extension().string(), extension,
                            [](unsigned char own, char wanted) { return std::tolower(own) == wanted; });
}

Scene load_input(const std::filesystem::path& path, const SceneOptions& options) {
  if (has_extension(path, ".toml")) return read_scene(path, options);
  if (is_model_file(path)) return load_model_scene(path, options);
  throw FileError(fmt::format("{}: not a scene (.toml) or a model (.glb, .gltf, .obj)", path.string()));
}

void refuse_to_replace(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
  for (const std::filesystem::path& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(output, input, missing)) {
      throw FileError(fmt::format("{}: this is one of the inputs; write to another place", output.string()));
    }
  }
}

}  // namespace twinpipe::cli
