#pragma once

#include "twinpipe/tools/model/geometry.hpp"
#include "twinpipe/tools/model/gltf/document.hpp"

namespace twinpipe::gltf {

struct PlacedMesh {
  std::size_t node = 0;
  int mesh = 0;  ///< Exists in the document.
  Affine world_from_mesh;
};

/// The meshes of the default scene, or else of the first, or else of every node: §3.5 "Scenes".
std::vector<PlacedMesh> place_meshes(const Document& document);

}  // namespace twinpipe::gltf
