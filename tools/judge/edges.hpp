#pragma once

#include "twinpipe/pipeline/state/format.hpp"
#include "twinpipe/pipeline/state/image.hpp"

namespace twinpipe {

enum class Region : std::uint8_t { inside, edge };

using RegionMap = Grid<Region>;

/// Marks the pixels on both sides of each step in colour. A gradient, however steep, is not a step.
void mark_color_edges(const Image& picture, RegionMap& regions);

/// Marks the pixels on both sides of each step or sharp bend in depth: silhouettes, intersections and creases. Window
/// depth is linear across a triangle, so a plane is never marked, however steep.
void mark_depth_edges(const DepthImage& depth, Format format, RegionMap& regions);

}  // namespace twinpipe
