#pragma once

#include <span>

#include "twinpipe/pipeline/stages/viewport.hpp"

/// GL 4.6 §13.7 "Primitive Clipping". The view volume is
///
///   -wc ≤ xc ≤ wc,   -wc ≤ yc ≤ wc,   zmin ≤ zc ≤ wc      zmin = -wc, or 0 for depth from 0 to 1
///
/// Triangles are cut at its near and far planes, and at the sides of the wider guard band.
namespace twinpipe {

struct ClipVolume {
  float guard_x = 1;  ///< The guard band is |xc| ≤ guard_x·wc, |yc| ≤ guard_y·wc.
  float guard_y = 1;
  float near_z = -1;  ///< zmin = near_z·wc.

  ClipVolume() = default;
  ClipVolume(const Rect& viewport, const ClipControl& clip)
      : guard_x(2 * guard_band / static_cast<float>(viewport.width)),
        guard_y(2 * guard_band / static_cast<float>(viewport.height)),
        near_z(clip.depth == DepthMode::zero_to_one ? 0 : -1) {}
};

template <Lane F>
using ClipTriangle = std::array<Vec4<F>, 3>;

/// Whether all three corners lie beyond one plane of the view volume.
template <Lane F>
Mask<F> is_outside_view(const ClipVolume& volume, const ClipTriangle<F>& triangle) {
  const auto all_corners = [&](auto beyond) {
    return beyond(triangle[0]) && beyond(triangle[1]) && beyond(triangle[2]);
  };
  const auto beyond_axis = [&](int axis, float lowest) {
    return all_corners([&](const Vec4<F>& p) { return p[axis] < p.w() * lowest; }) ||
           all_corners([&](const Vec4<F>& p) { return p[axis] > p.w(); });
  };
  return beyond_axis(0, -1) || beyond_axis(1, -1) || beyond_axis(2, volume.near_z);
}

/// Whether the perspective divide gives a finite 1/wc.
template <Lane F>
Mask<F> is_divisor(const F& w) {
  return w >= std::numeric_limits<float>::min() && w <= std::numeric_limits<float>::max();
}

/// Whether clipping certainly keeps the point. False for NaN and infinity.
template <Lane F>
Mask<F> is_inside(const ClipVolume& volume, const Vec4<F>& p) {
  return abs(p.x()) < p.w() * volume.guard_x && abs(p.y()) < p.w() * volume.guard_y && p.z() >= p.w() * volume.near_z &&
         p.z() <= p.w() && is_divisor(p.w());
}

struct ClippedVertex {
  Vec4f position;
  Vec3<double> weights;         ///< Of the triangle's corners, in clip space.
  Vec3<double> window_weights;  ///< The same in window space.

  /// The value here of an output that has these values at the corners: GL 4.6 §13.7.1 "Clipping Shader Outputs".
  float output(const std::array<float, 3>& corners, Interpolation qualifier = Interpolation::smooth) const;
};

/// What is left of a triangle, to be drawn as a fan from its first vertex.
struct ClippedPolygon {
  /// A plane adds one vertex to a convex polygon. Should rounding dent it, each of the six adds at most half as many
  /// again.
  static constexpr std::size_t capacity = 28;

  std::array<ClippedVertex, capacity> storage;
  std::size_t size = 0;

  std::span<const ClippedVertex> vertices() const { return {storage.data(), size}; }
};

/// A triangle that lies inside comes back as it is. One with a NaN or an infinity in a position is dropped. Two
/// triangles that share an edge get the same new vertices on it.
ClippedPolygon clip_triangle(const ClipVolume& volume, const ViewportTransform& viewport,
                             const ClipTriangle<float>& triangle);

}  // namespace twinpipe
