#pragma once

#include <bit>

#include "twinpipe/pipeline/state/basic_types.hpp"
#include "twinpipe/pipeline/state/format.hpp"

namespace twinpipe {

/// How often a buffer is rewritten: never, now and then, or for about every use. It is a hint, as in GL 4.6 §6.2:
/// every buffer can be updated, and no picture depends on it.
enum class BufferUsage { static_draw, dynamic_draw, stream_draw };

constexpr auto enum_rows(BufferUsage) {
  using enum BufferUsage;
  return std::to_array<EnumRow<BufferUsage>>({
      {static_draw, "static_draw", 0x88E4},
      {dynamic_draw, "dynamic_draw", 0x88E8},
      {stream_draw, "stream_draw", 0x88E0},
  });
}

struct BufferDesc {
  std::size_t size = 0;  ///< In bytes.
  BufferUsage usage = BufferUsage::static_draw;
};

/// The number of levels from `size` down to 1x1: GL 4.6 §8.14.3 "Mipmapping".
constexpr int full_level_count(Size size) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
}

constexpr Size level_size(Size base, int level) {
  return {std::max(1, base.width >> level), std::max(1, base.height >> level)};
}

struct TextureDesc {
  Size size{};
  Format format = Format::rgba8;
  bool mipmaps = false;  ///< Every level down to 1x1, or level 0 alone.

  constexpr int levels() const { return mipmaps ? full_level_count(size) : 1; }
};

struct TargetDesc {
  Size size{};
  std::optional<Format> color = Format::rgba8;
  std::optional<Format> depth{};
};

}  // namespace twinpipe
