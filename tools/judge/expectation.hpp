#pragma once

#include "twinpipe/tools/judge/channels.hpp"
#include "twinpipe/tools/judge/edges.hpp"
#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe {

/// What another picture is compared with. The three grids have one size.
struct Expectation {
  Image picture{};
  RegionMap regions{};
  Grid<ColorRange> ranges{};  ///< The colours that each pixel may have, before `tolerance`.
  int tolerance = 0;          ///< In 1/255.
};

/// Renders the scene on `device`, which is taken to be right, several times if it has textures. Edges are those of the
/// geometry, not of texture detail, and the ranges span the levels of detail and, where a texture
/// aliases, the texels that a driver may choose.
Expectation expect_scene(Device& device, const Scene& scene);

/// With no scene to go by, every visible step in colour is an edge, and each pixel may have only its own colour.
Expectation expect_picture(Image picture);

}  // namespace twinpipe
