#pragma once

#include "twinpipe/tools/model/gltf/document.hpp"

namespace twinpipe::gltf {

/// Gives a primitive with KHR_draco_mesh_compression plain accessors, which are added to the document. Any other
/// primitive is left as it is. tinygltf's own decoder is not used, as it trusts every index and drops every error.
void decompress_draco(Document& document, tinygltf::Primitive& primitive);

}  // namespace twinpipe::gltf
