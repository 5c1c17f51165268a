#pragma once

#include "twinpipe/backends/cpu/kernels/kernels.hpp"
#include "twinpipe/pipeline/stages/primitive_assembly.hpp"
#include "twinpipe/pipeline/stages/vertex_fetch.hpp"

namespace twinpipe::cpu {

/// Writes the vertex ids of `count` corners. Corners are numbered three to a triangle, from the job's first triangle.
inline void list_corner_vertices(const DrawJob& draw, std::uint32_t first_corner, std::uint32_t count,
                                 std::uint32_t* ids) {
  const std::size_t start = std::size_t{3} * draw.first_triangle + first_corner;
  const auto list = [&, topology = draw.state.topology](auto vertex_at) {
    if (topology == Topology::triangles) {
      for (std::size_t i = 0; i < count; ++i) ids[i] = vertex_at(start + i);
    } else {
      for (std::size_t i = 0; i < count; ++i)
        ids[i] = vertex_at(triangle_elements(topology, (start + i) / 3)[(start + i) % 3]);
    }
  };
  if (draw.indices == nullptr) {
    list([first = draw.first](std::size_t element) { return first + static_cast<std::uint32_t>(element); });
  } else {
    with_index_type(draw.index_type, [&]<class Index>(Index) {
      list([indices = draw.indices](std::size_t element) { return fetch_index<Index>(indices, element); });
    });
  }
}

}  // namespace twinpipe::cpu
