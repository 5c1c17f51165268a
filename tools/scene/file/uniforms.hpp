#pragma once

#include "twinpipe/tools/scene/file/definitions.hpp"

namespace twinpipe::scene_file {

/// Reads a draw's `uniforms` table, samplers included. The draw's viewport gives the projections their aspect ratio,
/// and "resolution" its value.
void read_uniforms(const Node& table, const Definitions& definitions, const Scene& scene, SceneDraw& draw);

}  // namespace twinpipe::scene_file
