#include "twinpipe/backends/cpu/kernels/tile.hpp"
#include "twinpipe/pipeline/stages/texture_sampling.hpp"
#include "twinpipe/pipeline/stages/vertex_fetch.hpp"

namespace twinpipe::cpu {
namespace {

std::array<std::uint32_t, 2> index_range(const std::byte* indices, IndexType type, std::size_t count) {
  return with_index_type(type, [&]<class Index>(Index) {
    std::uint32_t lowest = ~0U, highest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      lowest = min(lowest, fetch_index<Index>(indices, i));
      highest = max(highest, fetch_index<Index>(indices, i));
    }
    return std::array{lowest, highest};
  });
}

}  // namespace

extern "C" constinit const Kernels TWINPIPE_EXPORT(kernels){.register_width = F::width,
                                                            .scratch_bytes = sizeof(Scratch),
                                                            .shade_vertices = shade_vertices,
                                                            .bin_triangles = bin_triangles,
                                                            .render_tile = render_tile,
                                                            .sample = sample_texture<F::width>,
                                                            .interpret = interpret,
                                                            .index_range = index_range};

}  // namespace twinpipe::cpu
