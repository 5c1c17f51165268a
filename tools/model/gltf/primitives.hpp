#pragma once

#include "twinpipe/tools/model/gltf/materials.hpp"

namespace twinpipe::gltf {

/// Converts a primitive of triangles, a strip or a fan, which has positions and is not compressed: §3.7.2 "Meshes". The
/// result has no indices if there is no whole triangle.
ModelMesh convert_primitive(const Document& document, const tinygltf::Primitive& primitive, const MaterialUse& use);

}  // namespace twinpipe::gltf
