#pragma once

#include "twinpipe/backends/cpu/kernels/kernels.hpp"

/// A tile while it is drawn. Its pixels lie in 4x4 blocks, row by row; a block is four quads, and a quad four pixels,
/// each in the order (0, 0), (1, 0), (0, 1), (1, 1).
namespace twinpipe::cpu {

inline constexpr int block_size = 4;
inline constexpr int block_pixels = block_size * block_size;
inline constexpr int blocks_across = tile_size / block_size;
inline constexpr int tile_pixels = tile_size * tile_size;

using BlockF = Simd<block_pixels>;
using BlockI = Int<BlockF>;
using BlockU = Uint<BlockF>;

/// The column and the row in the tile of the pixel with this index.
template <class Index>
Index column_of(const Index& index) {
  return (index & 1) | ((index >> 1) & 2) | ((index >> 2) & (tile_size - block_size));
}
template <class Index>
Index row_of(const Index& index) {
  return ((index >> 1) & 1) | ((index >> 2) & 2) | ((index >> tile_bits) & (tile_size - block_size));
}

constexpr int pixel_index(int x, int y) {
  return (y / block_size * blocks_across + x / block_size) * block_pixels + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 +
         (x & 1);
}

struct alignas(64) TileBuffer : std::array<std::uint32_t, tile_pixels> {};

/// Fragments to shade are listed as words. From the top: 16 bits of triangle number, 12 of pixel index, and 4 that say
/// which pixels of the quad that starts at that index are covered. In a list of single pixels, those 4 are not used.
namespace item {
template <class Word>
Word make(const Word& triangle, const Word& pixel, const Word& mask) {
  return triangle << 16U | pixel << 4U | mask;
}
template <class Word>
Word triangle(const Word& item) {
  return item >> 16U;
}
template <class Word>
Word pixel(const Word& item) {
  return (item >> 4U) & (tile_pixels - 1U);
}
template <class Word>
Word mask(const Word& item) {
  return item & 15U;
}
}  // namespace item

/// With room for the padding to a whole step of the shader.
struct alignas(64) ItemList : std::array<std::uint32_t, tile_pixels + shader_step> {};

inline constexpr int quads_per_register = F::size / 4;

/// What interpolation needs of a triangle, in groups of four floats.
struct TriangleSetup {
  std::array<float, 4> origin_and_depth_gradient;
  std::array<float, 4> barycentric_planes;
  std::array<float, 4> inverse_w_and_depth;
  Corners corners;
  float area;
  std::uint32_t draw;  ///< Into Scratch::draws.
};

struct Scratch {
  static constexpr std::uint32_t triangle_capacity = 4096;

  VertexBatch vertices;

  TileBuffer color, depth;
  TileBuffer visible;  ///< The number of the triangle whose fragment waits to be shaded, or 0. All 0 between tiles.
  FragmentBatch fragments;
  ItemList quads, sorted_quads, pixels;
  std::array<const DrawJob*, triangle_capacity> draws;
  std::array<std::uint32_t, triangle_capacity + 1> quads_before_draw;
  std::array<TriangleSetup, triangle_capacity> triangles;  ///< Number 0 is not used.
};

inline Scratch& scratch_of(Worker& worker) { return *worker.scratch.as<Scratch>(); }

/// What the functions below need to know of the tile.
struct Tile {
  Scratch& scratch;
  Rect pixels;
  FormatRow depth_format;
};

/// Interpolates and shades the listed quads of one draw, and then tests, blends and writes as the draw needs. The
/// entries after the list are overwritten.
void shade_quads(const Tile& tile, const DrawJob& draw, std::span<std::uint32_t> quads);

/// The same for quads that are known to be visible. It may choose to shade their pixels one by one.
void shade_visible_quads(const Tile& tile, const DrawJob& draw, std::span<std::uint32_t> quads);

/// Take the shaded fragments from `scratch.fragments`.
void write_quads(const Tile& tile, const DrawJob& draw, std::span<const std::uint32_t> quads);
void write_pixels(const Tile& tile, std::span<const std::uint32_t> pixels);

/// Fills the buffer with what the attachment holds once its clears are done.
void load_tile(const Attachment& attachment, const Rect& pixels, TileBuffer& buffer);
void store_tile(const Attachment& attachment, const Rect& pixels, const TileBuffer& buffer);
/// For an attachment that nothing was drawn into: does its clears and its read.
void pass_over_tile(const Attachment& attachment, const Rect& pixels, TileBuffer& buffer);

}  // namespace twinpipe::cpu
