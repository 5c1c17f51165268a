#pragma once

#include <array>
#include <cstddef>

#include "twinpipe/pipeline/state/render_enums.hpp"

namespace twinpipe {

/// Elements left over at the end are ignored.
constexpr std::size_t triangle_count(Topology topology, std::size_t elements) {
  if (elements < 3) return 0;
  return topology == Topology::triangles ? elements / 3 : elements - 2;
}

/// Which of a draw's elements are the corners of its triangle i: GL 4.6 §10.1.6 "Triangle Strips", §10.1.7 "Triangle
/// Fans" and §10.1.8 "Separate Triangles". The last is the provoking vertex of table 13.2.
template <class Index>
constexpr std::array<Index, 3> triangle_elements(Topology topology, Index i) {
  switch (topology) {
    case Topology::triangle_strip:
      return {i + i % 2, i + 1 - i % 2, i + 2};  // Odd ones swap, so that all face one way.
    case Topology::triangle_fan: return {0, i + 1, i + 2};
    case Topology::triangles: break;
  }
  return {3 * i, 3 * i + 1, 3 * i + 2};
}

}  // namespace twinpipe
