#include "twinpipe/backends/cpu/kernels/tile.hpp"
#include "twinpipe/pipeline/stages/blending.hpp"

namespace twinpipe::cpu {
namespace {

static_assert(TextureLayout::row_alignment % F::size == 0);

/// The addresses of every other quad, from the one at (x, y) to the right.
template <class Buffer>
auto quads_from(Buffer& buffer, int x, int y) {
  return [first = &buffer[pixel_index(x, y)]](int quad) { return first + quad * block_pixels; };
}

bool replaces_tile(const ClearJob& clear, const Rect& pixels) {
  return clear.writable == ~0U && intersection(pixels, clear.region) == pixels;
}

/// Clears before the last one that replaces the whole tile do not matter.
std::span<const ClearJob> clears_that_count(const Attachment& attachment, const Rect& pixels) {
  std::size_t first = 0;
  for (std::size_t i = 0; i < attachment.clears.size(); ++i) {
    if (replaces_tile(attachment.clears[i], pixels)) first = i;
  }
  return std::span(attachment.clears).subspan(first);
}

void clear_part(const ClearJob& clear, const Rect& pixels, TileBuffer& buffer) {
  const Rect region = intersection(pixels, clear.region);
  if (region.empty()) return;
  for (int index = 0; index < tile_pixels; index += F::size) {
    const I x = column_of(lane_numbers<I>() + index) + pixels.x, y = row_of(lane_numbers<I>() + index) + pixels.y;
    const U before = load<U>(&buffer[index]);
    const Mask<F> is_inside = x >= region.x && x < region.end_x() && y >= region.y && y < region.end_y();
    store(&buffer[index], select(is_inside, masked_write(U(clear.value), before, clear.writable), before));
  }
}

/// Writes the tile's rows, and copies them out if they are being read. `two_rows(x, y)` gives a register of row y and
/// one of the next. It is safe to write past the target's last column, and one row past its last row.
template <class TwoRows>
void write_rows(const Attachment& attachment, const Rect& pixels, TwoRows two_rows) {
  const std::size_t pitch = attachment.texels->layout().pitch;
  std::uint32_t* row = attachment.texels->row(pixels.y) + pixels.x;
  const int width = pixels.width, height = pixels.height;
  for (int y = 0; y < height; y += 2, row += 2 * pitch) {
    for (int x = 0; x < width; x += F::size) {
      const auto [lower, upper] = two_rows(x, y);
      store(row + x, lower);
      store(row + pitch + x, upper);
    }
  }
  if (attachment.read != nullptr) attachment.texels->read(*attachment.read, pixels);
}

}  // namespace

[[gnu::flatten]] void load_tile(const Attachment& attachment, const Rect& pixels, TileBuffer& buffer) {
  std::span<const ClearJob> clears = clears_that_count(attachment, pixels);
  if (!clears.empty() && replaces_tile(clears.front(), pixels)) {
    buffer.fill(std::uint32_t{clears.front().value});
    clears = clears.subspan(1);
  } else {
    for (int y = 0; y < pixels.height; y += 2) {
      const std::uint32_t* lower_row = attachment.texels->row(pixels.y + y) + pixels.x;
      const std::uint32_t* upper_row = attachment.texels->row(pixels.y + y + 1) + pixels.x;
      for (int x = 0; x < pixels.width; x += F::size) {
        const U lower = load<U>(lower_row + x), upper = load<U>(upper_row + x);
        store_quads(quads_from(buffer, x, y), shuffle_quads<0, 1, 4, 5>(lower, upper));
        store_quads(quads_from(buffer, x + 2, y), shuffle_quads<2, 3, 6, 7>(lower, upper));
      }
    }
  }
  for (const ClearJob& clear : clears) clear_part(clear, pixels, buffer);
}

[[gnu::flatten]] void store_tile(const Attachment& attachment, const Rect& pixels, const TileBuffer& buffer) {
  write_rows(attachment, pixels, [&](int x, int y) {
    const U left = load_quads<U>(quads_from(buffer, x, y)), right = load_quads<U>(quads_from(buffer, x + 2, y));
    return std::array{shuffle_quads<0, 1, 4, 5>(left, right), shuffle_quads<2, 3, 6, 7>(left, right)};
  });
}

void pass_over_tile(const Attachment& attachment, const Rect& pixels, TileBuffer& buffer) {
  const std::span<const ClearJob> clears = clears_that_count(attachment, pixels);
  if (clears.size() == 1 && replaces_tile(clears.front(), pixels)) {
    write_rows(attachment, pixels, [value = U(clears.front().value)](int, int) { return std::array{value, value}; });
  } else if (!clears.empty()) {
    load_tile(attachment, pixels, buffer);
    store_tile(attachment, pixels, buffer);
  } else if (attachment.read != nullptr) {
    attachment.texels->read(*attachment.read, pixels);
  }
}

}  // namespace twinpipe::cpu
