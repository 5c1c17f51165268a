#include "twinpipe/pipeline/stages/mipmap_generation.hpp"

#include <array>
#include <bit>

#include "twinpipe/pipeline/state/descriptors.hpp"

namespace twinpipe {
namespace {

/// How much of texels 2i, 2i + 1 and 2i + 2 the smaller level's texel i covers. The three add up to `size`.
std::array<std::uint64_t, 3> coverage(std::uint64_t size, std::uint64_t i) {
  const std::uint64_t half = size / 2;
  if (size == 1) return {1, 0, 0};
  if (size % 2 == 0) return {half, half, 0};
  return {half - i, half, i + 1};
}

Rgba8 mean_of_area(const Image& level, int x, int y) {
  const auto across = coverage(level.size.width, x), down = coverage(level.size.height, y);
  std::array<std::uint64_t, 4> sums{};
  for (int j = 0; j < 3 && down[j] != 0; ++j) {
    for (int i = 0; i < 3 && across[i] != 0; ++i) {
      const auto texel = std::bit_cast<std::array<std::uint8_t, 4>>(level.at(2 * x + i, 2 * y + j));
      for (int c = 0; c < 4; ++c) sums[c] += across[i] * down[j] * texel[c];
    }
  }
  const std::uint64_t total = level.size.area();
  const auto mean = [&](int c) { return static_cast<std::uint8_t>((sums[c] + total / 2) / total); };
  return {mean(0), mean(1), mean(2), mean(3)};
}

/// The same for even sizes, two components to a word, which compilers turn into SIMD code.
void halve_rows(const Rgba8* upper, const Rgba8* lower, Rgba8* result, std::size_t width) {
  for (std::size_t x = 0; x < width; ++x) {
    const auto mean = [&](int shift) {
      const auto pair = [&](Rgba8 texel) { return (std::bit_cast<std::uint32_t>(texel) >> shift) & 0x00FF00FF; };
      const std::uint32_t sum =
          pair(upper[2 * x]) + pair(upper[2 * x + 1]) + pair(lower[2 * x]) + pair(lower[2 * x + 1]);
      return (((sum + 0x00020002) >> 2) & 0x00FF00FF) << shift;
    };
    result[x] = std::bit_cast<Rgba8>(mean(0) | mean(8));
  }
}

}  // namespace

Image next_mipmap_level(const Image& level) {
  Image next(level_size(level.size, 1));
  const bool is_even = level.size.width % 2 == 0 && level.size.height % 2 == 0;
  for (int y = 0; y < next.size.height; ++y) {
    if (is_even) {
      halve_rows(&level.at(0, 2 * y), &level.at(0, 2 * y + 1), &next.at(0, y), next.size.width);
    } else {
      for (int x = 0; x < next.size.width; ++x) next.at(x, y) = mean_of_area(level, x, y);
    }
  }
  return next;
}

}  // namespace twinpipe
