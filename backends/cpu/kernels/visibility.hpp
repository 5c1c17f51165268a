#pragma once

#include <numeric>

#include "twinpipe/backends/cpu/kernels/tile.hpp"

namespace twinpipe::cpu {

/// Lists each quad once for each triangle that is visible in it, and empties those rows of blocks again.
inline int list_visible_quads(TileBuffer& visible, int first_row, int end_row, std::uint32_t* quads) {
  const U lane = lane_numbers<U>();
  const U own_bit = U(1) << (lane & 3U);
  int count = 0;
  for (int index = pixel_index(0, first_row & -block_size),
           end = static_cast<int>(round_up(end_row, block_size)) * tile_size;
       index < end; index += F::size) {
    const U triangle = load<U>(&visible[index]);
    const Mask<F> is_drawn = triangle != 0;
    if (!any(is_drawn)) continue;
    store(&visible[index], U(0));

    const auto bit_if_same = [&]<int... pick>() {
      return select(shuffle_quads<pick...>(triangle) == triangle, shuffle_quads<pick...>(own_bit), 0);
    };
    const U mask = own_bit | bit_if_same.operator()<1, 0, 3, 2>() | bit_if_same.operator()<2, 3, 0, 1>() |
                   bit_if_same.operator()<3, 2, 1, 0>();
    const Mask<F> is_first_of_triangle = (mask & (own_bit - 1)) == 0;
    count += compress(quads + count, item::make(triangle, (lane & ~3U) + index, mask),
                      lane_bits(is_drawn && is_first_of_triangle));
  }
  return count;
}

/// Shades what is visible, draw by draw. No two of the fragments share a pixel, so their order is free.
inline void shade_visible(const Tile& tile, int first_row, int end_row, std::uint32_t draw_count) {
  Scratch& scratch = tile.scratch;
  const std::span quads(scratch.quads.data(),
                        list_visible_quads(scratch.visible, first_row, end_row, scratch.quads.data()));
  if (quads.empty()) return;
  if (draw_count == 1) {
    shade_visible_quads(tile, *scratch.draws[0], quads);
    return;
  }

  const auto draw_of = [&](std::uint32_t quad) { return scratch.triangles[item::triangle(quad)].draw; };
  const std::span cursors(scratch.quads_before_draw.data(), draw_count + 1);
  std::ranges::fill(cursors, 0);
  for (const std::uint32_t quad : quads) ++cursors[draw_of(quad) + 1];
  std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
  for (const std::uint32_t quad : quads) scratch.sorted_quads[cursors[draw_of(quad)]++] = quad;
  // From the last draw to the first, since shading overwrites the entries after its list.
  for (std::uint32_t draw = draw_count; draw-- > 0;) {
    const std::uint32_t begin = draw > 0 ? cursors[draw - 1] : 0, end = cursors[draw];
    if (end > begin) shade_visible_quads(tile, *scratch.draws[draw], {&scratch.sorted_quads[begin], end - begin});
  }
}

}  // namespace twinpipe::cpu
