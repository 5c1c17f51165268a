#pragma once

#include <string>

#include "twinpipe/pipeline/state/image.hpp"
#include "twinpipe/pipeline/state/sampler.hpp"
#include "twinpipe/tools/model/geometry.hpp"

/// What a model file holds, whatever its format, in glTF's conventions: +Y is up, front faces wind counter-clockwise,
/// uv (0, 0) is a picture's top left, images are sRGB and other colours are linear.
namespace twinpipe {

struct ModelImage {
  std::string name{};
  Image image{};
};

struct ModelTexture {
  std::size_t image = 0;  ///< In Model::images.
  Sampler sampler = trilinear_sampler;
};

enum class AlphaMode { opaque, mask, blend };

struct ModelMaterial {
  std::string name{};
  Float4 base_color{1, 1, 1, 1};
  std::optional<ModelTexture> base_color_texture{};
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;  ///< With AlphaMode::mask, a lower alpha is not drawn.
  bool double_sided = false;
};

/// Triangles of one material. Each vertex has a position and a normal; `uvs` and `colors` are as long, or empty.
struct ModelMesh {
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};
  std::vector<Float2> uvs{};
  std::vector<Float4> colors{};
  std::vector<std::uint32_t> indices{};  ///< Three for each triangle.
  std::size_t material = 0;              ///< In Model::materials.
};

struct ModelInstance {
  std::string name{};
  std::size_t mesh = 0;  ///< In Model::meshes.
  Affine world_from_mesh{};
};

struct Model {
  std::vector<ModelImage> images{};
  std::vector<ModelMaterial> materials{};
  std::vector<ModelMesh> meshes{};
  std::vector<ModelInstance> instances{};
  std::vector<std::string> warnings{};  ///< About what was left out. Each starts with the name of a file.
};

}  // namespace twinpipe
