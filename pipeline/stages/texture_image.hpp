#pragma once

#include <array>
#include <cstdint>

#include "twinpipe/pipeline/state/descriptors.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe {

/// Where a texture's texels lie in an array of 32-bit words, for the CPU backends.
///
/// Each level has a border of one texel, copied from its opposite side, and all levels share one pitch: level 0 comes
/// first, and the others lie side by side after it. So a bilinear footprint is always the pair of words at one offset,
/// and the pair one pitch on.
struct TextureLayout {
  /// Level 0's rows start on multiples of this many words, and may be written up to the next one.
  static constexpr int row_alignment = 16;

  using LevelTable = std::array<std::uint32_t, 16>;
  static_assert(limits::max_texture_levels <= 16);

  Size size;
  int levels = 0;
  std::size_t pitch = 0;
  std::size_t words = 0;
  // One entry past the last level repeats it.
  LevelTable border_corner{};  ///< The offset of texel (-1, -1).
  LevelTable scaled_width{};   ///< The bits of a float: the width in 1/256 of a texel.
  LevelTable scaled_height{};

  explicit TextureLayout(const TextureDesc& desc);

  /// i and j may be -1, or the level's width or height.
  std::size_t offset(int level, int i, int j) const { return border_corner[level] + (j + 1) * pitch + (i + 1); }

  void copy_border(std::uint32_t* texels, int level) const;
};

}  // namespace twinpipe
