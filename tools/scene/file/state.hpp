#pragma once

#include "twinpipe/pipeline/state/render_state.hpp"
#include "twinpipe/pipeline/state/sampler.hpp"
#include "twinpipe/tools/scene/file/fields.hpp"

/// The descriptors of pipeline/state, under the names of their members.
namespace twinpipe::scene_file {

void read(const Node& node, ClipControl& clip);
void read(const Node& node, RasterState& raster);
void read(const Node& node, DepthRange& range);
void read(const Node& node, DepthState& depth);
void read(const Node& node, BlendFunction& function);
void read(const Node& node, BlendState& blend);
void read(const Node& node, ColorMask& mask);
void read(const Node& node, Sampler& sampler);

}  // namespace twinpipe::scene_file
