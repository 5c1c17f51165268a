#include "twinpipe/tools/model/polygon.hpp"

namespace twinpipe {
namespace {

/// Ear clipping: G. H. Meisters, "Polygons Have Ears", 1975. The corners that remain form a ring.
class EarClipper {
 public:
  explicit EarClipper(std::span<const Double3> corners)
      : corners_(corners), normal_(area_normal(corners)), ring_(corners.size()) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    for (std::uint32_t corner = 0; corner < count; ++corner) {
      ring_[corner] = {.previous = (corner + count - 1) % count, .next = (corner + 1) % count};
      if (!is_convex(corner)) blockers_.push_back(corner);
    }
  }

  void clip_all(std::vector<std::uint32_t>& triangles) {
    std::uint32_t corner = 1;
    std::size_t misses = 0;
    for (std::size_t remaining = ring_.size(); remaining >= 3; corner = ring_[corner].next) {
      // A whole lap with no ear means that the polygon crosses itself or has no area, and then any cut will do.
      if (misses < remaining && !is_ear(corner)) {
        ++misses;
        continue;
      }
      if (misses < remaining) misses = 0;
      clip(corner, triangles);
      --remaining;
    }
  }

 private:
  struct Link {
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    bool clipped = false;
  };

  /// Positive if a, b, c wind as the polygon does.
  double turn(const Double3& a, const Double3& b, const Double3& c) const { return dot(cross(b - a, c - a), normal_); }

  bool is_convex(std::uint32_t corner) const {
    return turn(corners_[ring_[corner].previous], corners_[corner], corners_[ring_[corner].next]) > 0;
  }

  bool is_ear(std::uint32_t corner) const {
    const Double3& a = corners_[ring_[corner].previous];
    const Double3& b = corners_[corner];
    const Double3& c = corners_[ring_[corner].next];
    if (a == b || b == c) return true;  // A repeated corner goes at no cost.
    const auto blocks = [&](std::uint32_t other) {
      const Double3& p = corners_[other];
      // Both ends of a bridge to a hole occur twice, and must not block their twins.
      if (ring_[other].clipped || p == a || p == b || p == c) return false;
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    };
    return is_convex(corner) && std::ranges::none_of(blockers_, blocks);
  }

  void clip(std::uint32_t corner, std::vector<std::uint32_t>& triangles) {
    Link& link = ring_[corner];
    triangles.insert(triangles.end(), {link.previous, corner, link.next});
    ring_[link.previous].next = link.next;
    ring_[link.next].previous = link.previous;
    link.clipped = true;
  }

  std::span<const Double3> corners_;
  Double3 normal_;
  std::vector<Link> ring_;
  std::vector<std::uint32_t> blockers_;  ///< If any corner lies inside a candidate ear, one that is not convex does.
};

}  // namespace

Double3 area_normal(std::span<const Double3> corners) {
  Double3 sum;
  for (std::size_t i = 2; i < corners.size(); ++i)
    sum = sum + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return sum;
}

void triangulate(std::span<const Double3> corners, std::vector<std::uint32_t>& triangles) {
  if (corners.size() == 3) {
    triangles = {0, 1, 2};
    return;
  }
  triangles.clear();
  EarClipper(corners).clip_all(triangles);
}

}  // namespace twinpipe
