#pragma once

#include "twinpipe/tools/scene/file/definitions.hpp"

namespace twinpipe::scene_file {

/// Adds the commands of the file's [[pass]] tables to the scene.
void read_passes(const Node& passes, const Definitions& definitions, Scene& scene);

}  // namespace twinpipe::scene_file
