#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

/// Geometry in double precision, which places a small model far from the origin exactly enough. It uses only IEEE
/// operations in a fixed order, so every machine gets the same bits.
namespace twinpipe {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

struct Double3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Double3&) const = default;
};

inline Double3 to_double(const Float3& v) {
  return {static_cast<double>(v[0]), static_cast<double>(v[1]), static_cast<double>(v[2])};
}
inline Float3 to_float(const Double3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline Double3 operator+(const Double3& a, const Double3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Double3 operator-(const Double3& a, const Double3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Double3 operator*(const Double3& v, double factor) { return {v.x * factor, v.y * factor, v.z * factor}; }

inline double dot(const Double3& a, const Double3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Double3 cross(const Double3& a, const Double3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Double3& v) { return std::sqrt(dot(v, v)); }

/// Zero stays zero.
inline Double3 unit(const Double3& v) {
  const double size = length(v);
  return size > 0 ? v * (1 / size) : Double3{};
}

/// An axis-aligned box, empty until it is given a point.
struct Bounds {
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  Double3 low{infinity, infinity, infinity};
  Double3 high{-infinity, -infinity, -infinity};

  void include(const Double3& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  Double3 center() const { return (low + high) * 0.5; }
  double diagonal() const { return length(high - low); }

  /// What to subtract from the points inside so that floats keep their detail. Zero unless the box is far away for its
  /// size, so that ordinary meshes keep their coordinates, and neighbours their shared vertices.
  Double3 local_origin() const { return length(center()) > 64 * diagonal() ? center() : Double3{}; }
};

/// Where the three axes and the origin go: the columns of a 3x4 matrix.
struct Affine {
  Double3 x{1, 0, 0};
  Double3 y{0, 1, 0};
  Double3 z{0, 0, 1};
  Double3 origin{};

  Double3 direction(const Double3& v) const { return x * v.x + y * v.y + z * v.z; }
  Double3 point(const Double3& p) const { return direction(p) + origin; }
  bool mirrors() const { return dot(cross(x, y), z) < 0; }

  bool operator==(const Affine&) const = default;
};

inline Affine operator*(const Affine& outer, const Affine& inner) {
  return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z), outer.point(inner.origin)};
}

/// An affine map of texture coordinates.
struct UvTransform {
  Float2 u_axis{1, 0};
  Float2 v_axis{0, 1};
  Float2 offset{0, 0};

  Float2 operator()(const Float2& uv) const {
    return {u_axis[0] * uv[0] + v_axis[0] * uv[1] + offset[0], u_axis[1] * uv[0] + v_axis[1] * uv[1] + offset[1]};
  }
};

}  // namespace twinpipe
