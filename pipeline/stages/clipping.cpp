#include "twinpipe/pipeline/stages/clipping.hpp"

#include <algorithm>

#include "twinpipe/pipeline/stages/face_culling.hpp"

namespace twinpipe {
namespace {

/// The half-space side·p[axis] ≤ reach·wc.
struct Plane {
  int axis;
  double side;
  double reach;

  double distance(const Vec4<double>& p) const { return reach * p.w() - side * p[axis]; }
};

/// In doubles, so that a corner far outside does not cost the part in view its precision.
struct Corner {
  Vec4<double> position;
  Vec3<double> weights;
};

struct Outline {
  std::array<Corner, ClippedPolygon::capacity> corners;
  std::size_t size = 0;

  void add(const Corner& corner) { corners[size++] = corner; }
};

/// P = t·P1 + (1 - t)·P2. It starts from the inside end, whichever way a triangle runs along the edge, and so gives
/// both of the edge's triangles the same bits.
Corner intersect(const Plane& plane, const Corner& inside, const Corner& outside) {
  const double t =
      plane.distance(inside.position) / (plane.distance(inside.position) - plane.distance(outside.position));
  Corner cut{inside.position + t * (outside.position - inside.position),
             inside.weights + t * (outside.weights - inside.weights)};
  cut.position[plane.axis] = plane.side * plane.reach * cut.position.w();
  return cut;
}

void cut_with(const Plane& plane, const Outline& whole, Outline& kept) {
  kept.size = 0;
  for (std::size_t i = 0; i < whole.size; ++i) {
    const Corner& from = whole.corners[i];
    const Corner& to = whole.corners[(i + 1) % whole.size];
    const double from_distance = plane.distance(from.position), to_distance = plane.distance(to.position);
    if (from_distance >= 0) kept.add(from);
    if (from_distance > 0 && to_distance < 0) kept.add(intersect(plane, from, to));
    if (from_distance < 0 && to_distance > 0) kept.add(intersect(plane, to, from));
  }
}

/// Rounding may leave a new vertex just outside a plane, and the rasterizer's integers rely on the guard band.
Vec4f rounded_position(const ClipVolume& volume, const Vec4<double>& exact) {
  const Vec4f p = exact.cast<float>();
  const float reach_x = volume.guard_x * p.w(), reach_y = volume.guard_y * p.w();
  return {clamp(p.x(), -reach_x, reach_x), clamp(p.y(), -reach_y, reach_y), p.z(), p.w()};
}

/// Snapping can dent the polygon, and a fan that does not start at the dent then folds over itself.
void choose_first_vertex(const ViewportTransform& viewport, std::span<ClippedVertex> vertices) {
  std::array<WindowVertex<float>, ClippedPolygon::capacity> window;
  std::ranges::transform(vertices, window.begin(),
                         [&](const ClippedVertex& v) { return snapped_window_vertex(v.position, viewport); });
  const std::size_t n = vertices.size();
  for (std::size_t first = 0; first < n; ++first) {
    bool positive = false, negative = false;
    for (std::size_t i = 1; i + 1 < n; ++i) {
      const auto area = doubled_area<float>({window[first], window[(first + i) % n], window[(first + i + 1) % n]});
      positive = positive || area > 0;
      negative = negative || area < 0;
    }
    if (!positive || !negative) {
      std::ranges::rotate(vertices, vertices.begin() + static_cast<std::ptrdiff_t>(first));
      return;
    }
  }
}

}  // namespace

float ClippedVertex::output(const std::array<float, 3>& corners, Interpolation qualifier) const {
  if (qualifier == Interpolation::flat) return corners[2];
  const Vec3<double>& shares = qualifier == Interpolation::smooth ? weights : window_weights;
  double total = -0.0;  // Adding to it changes no value, not even a zero's sign.
  for (int i = 0; i < 3; ++i) {
    if (shares[i] != 0) total += shares[i] * static_cast<double>(corners[i]);
  }
  return static_cast<float>(total);
}

ClippedPolygon clip_triangle(const ClipVolume& volume, const ViewportTransform& viewport,
                             const ClipTriangle<float>& triangle) {
  ClippedPolygon polygon;
  if (is_outside_view(volume, triangle) ||
      !std::ranges::all_of(triangle, [](const Vec4f& p) { return p.allFinite(); })) {
    return polygon;
  }

  Outline outline, scratch;
  for (int i = 0; i < 3; ++i) outline.add({triangle[i].cast<double>(), Vec3<double>::Unit(i)});
  const auto cut_axis = [&](int axis, float below, float above) {
    cut_with({axis, -1, static_cast<double>(below)}, outline, scratch);
    cut_with({axis, 1, static_cast<double>(above)}, scratch, outline);
  };
  cut_axis(2, -volume.near_z, 1);
  cut_axis(0, volume.guard_x, volume.guard_x);
  cut_axis(1, volume.guard_y, volume.guard_y);

  const Vec3<double> corner_w(Vec3f(triangle[0].w(), triangle[1].w(), triangle[2].w()).cast<double>());
  const std::span vertices(polygon.storage.data(), outline.size);
  for (std::size_t i = 0; i < outline.size; ++i) {
    const auto& [position, weights] = outline.corners[i];
    vertices[i] = {rounded_position(volume, position), weights, weights.cwiseProduct(corner_w) / position.w()};
  }
  // Only a triangle through (0, 0, 0, 0), which is seen edge on, can fail this.
  if (outline.size < 3 ||
      !std::ranges::all_of(vertices, [](const ClippedVertex& v) { return is_divisor(v.position.w()); })) {
    return polygon;
  }
  if (outline.size > 3) choose_first_vertex(viewport, vertices);
  polygon.size = outline.size;
  return polygon;
}

}  // namespace twinpipe
