#pragma once

#include "twinpipe/tools/model/obj/obj_file.hpp"
#include "twinpipe/tools/model/reading.hpp"

namespace twinpipe::obj {

/// Reads the file's MTL libraries and adds a material, with its texture, for each of `file.material_names`. Gives the
/// transform that each one's texture asks of the uvs.
std::vector<UvTransform> add_materials(const ObjFile& file, ModelReading& reading);

}  // namespace twinpipe::obj
