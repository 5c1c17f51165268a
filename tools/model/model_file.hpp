#pragma once

#include <filesystem>

#include "twinpipe/tools/model/model.hpp"

namespace twinpipe {

/// Whether the extension, in any case, is that of a model. PLY and STL count, and load_model refuses them by name.
bool is_model_file(const std::filesystem::path& path);

/// Reads an .obj, .gltf or .glb file with the files that it refers to: see docs/models.md. The result has at least one
/// triangle, finite positions and no index out of range. Throws a FileError that names the file and the place.
Model load_model(const std::filesystem::path& path);

}  // namespace twinpipe
