#pragma once

#include "twinpipe/tools/model/gltf/document.hpp"
#include "twinpipe/tools/model/reading.hpp"

namespace twinpipe::gltf {

/// What a primitive needs to know of its material.
struct MaterialUse {
  std::size_t material = 0;   ///< In Model::materials.
  std::optional<int> uv_set;  ///< Empty without a texture.
  UvTransform uv_transform;
};

/// Adds materials and their images to the model when they are first used, so that no other image is decoded.
class Materials {
 public:
  Materials(const Document& document, ModelReading& reading) : document_(document), reading_(reading) {}

  /// -1 is glTF's default material.
  MaterialUse use(int material);

 private:
  MaterialUse add(const tinygltf::Material& source);
  std::optional<ModelTexture> load_texture(int index);
  std::optional<std::size_t> load_image(int index);

  const Document& document_;
  ModelReading& reading_;
  std::map<int, MaterialUse> uses_;
  std::map<int, std::optional<std::size_t>> images_;
};

}  // namespace twinpipe::gltf
