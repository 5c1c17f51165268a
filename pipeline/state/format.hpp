#pragma once

#include "twinpipe/pipeline/state/enum_table.hpp"

namespace twinpipe {

/// What a texture stores: GL 4.6 tables 8.12 and 8.13.
enum class Format { rgba8, depth16, depth24, depth32f };

struct FormatRow {
  Format value;
  std::string_view name;
  std::uint32_t gl;
  bool is_depth;
  bool is_float;  ///< Otherwise unsigned normalized.
  int bits;       ///< Of each component.
};

constexpr auto enum_rows(Format) {
  using enum Format;
  return std::to_array<FormatRow>({
      {rgba8, "rgba8", 0x8058, false, false, 8},
      {depth16, "depth16", 0x81A5, true, false, 16},
      {depth24, "depth24", 0x81A6, true, false, 24},
      {depth32f, "depth32f", 0x8CAC, true, true, 32},
  });
}

/// In client memory a colour texel is an Rgba8 and a depth texel is a float.
inline constexpr std::size_t client_texel_bytes = 4;

}  // namespace twinpipe
