#pragma once

#include "twinpipe/tools/model/reading.hpp"

namespace twinpipe::gltf {

/// Makes a mesh for each primitive that the scene shows, and an instance for each node that shows it.
void read(std::string_view content, ModelReading& reading);

}  // namespace twinpipe::gltf
