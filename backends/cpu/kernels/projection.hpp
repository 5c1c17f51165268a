#pragma once

#include "twinpipe/backends/cpu/kernels/kernels.hpp"
#include "twinpipe/pipeline/stages/face_culling.hpp"
#include "twinpipe/pipeline/stages/rasterization.hpp"

namespace twinpipe::cpu {

/// Binning works this out, and each tile does again: that is cheaper than a trip through memory.
template <Lane Real>
struct Projected {
  WindowTriangle<Real> window;
  Real area;
  PixelBox<Int<Real>> box;
};

template <Lane Real>
Projected<Real> project(const ClipTriangle<Real>& clip, const ViewportTransform& viewport, const Rect& bounds) {
  const WindowTriangle<Real> window{snapped_window_vertex(clip[0], viewport), snapped_window_vertex(clip[1], viewport),
                                    snapped_window_vertex(clip[2], viewport)};
  return {window, doubled_area(window), bounding_pixels(window, {bounds.x, bounds.y, bounds.end_x(), bounds.end_y()})};
}

}  // namespace twinpipe::cpu
