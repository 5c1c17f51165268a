#pragma once

#include "twinpipe/tools/scene/file/node.hpp"
#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::scene_file {

/// Adds a [program.NAME] table to the scene. Its files are relative to `folder`, and `loop_limit` overrules its own.
ProgramId read_program(const Node& table, const std::filesystem::path& folder, std::optional<unsigned> loop_limit,
                       Scene& scene);

}  // namespace twinpipe::scene_file
