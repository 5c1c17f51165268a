#pragma once

#include "twinpipe/pipeline/state/enum_table.hpp"

namespace twinpipe {

/// GL 4.6 §8.15 "Texture Magnification".
enum class Filter { nearest, linear };

constexpr auto enum_rows(Filter) {
  using enum Filter;
  return std::to_array<EnumRow<Filter>>({
      {nearest, "nearest", 0x2600},
      {linear, "linear", 0x2601},
  });
}

/// GL 4.6 §8.14 "Texture Minification". The first word is the filter within a level, the last that between levels.
enum class MinFilter {
  nearest,
  linear,
  nearest_mipmap_nearest,
  linear_mipmap_nearest,
  nearest_mipmap_linear,
  linear_mipmap_linear
};

struct MinFilterRow {
  MinFilter value;
  std::string_view name;
  std::uint32_t gl;
  Filter within_level;
  std::optional<Filter> between_levels;  ///< Empty if only level 0 is read.
};

constexpr auto enum_rows(MinFilter) {
  using enum MinFilter;
  return std::to_array<MinFilterRow>({
      {nearest, "nearest", 0x2600, Filter::nearest, std::nullopt},
      {linear, "linear", 0x2601, Filter::linear, std::nullopt},
      {nearest_mipmap_nearest, "nearest_mipmap_nearest", 0x2700, Filter::nearest, Filter::nearest},
      {linear_mipmap_nearest, "linear_mipmap_nearest", 0x2701, Filter::linear, Filter::nearest},
      {nearest_mipmap_linear, "nearest_mipmap_linear", 0x2702, Filter::nearest, Filter::linear},
      {linear_mipmap_linear, "linear_mipmap_linear", 0x2703, Filter::linear, Filter::linear},
  });
}

/// GL 4.6 table 8.20.
enum class Wrap { repeat, mirrored_repeat, clamp_to_edge };

constexpr auto enum_rows(Wrap) {
  using enum Wrap;
  return std::to_array<EnumRow<Wrap>>({
      {repeat, "repeat", 0x2901},
      {mirrored_repeat, "mirrored_repeat", 0x8370},
      {clamp_to_edge, "clamp_to_edge", 0x812F},
  });
}

/// How a texture is read: GL 4.6 §8.2 "Sampler Objects". A plain value; the defaults are GL's initial state.
struct Sampler {
  MinFilter min_filter = MinFilter::nearest_mipmap_linear;
  Filter mag_filter = Filter::linear;
  Wrap wrap_s = Wrap::repeat;
  Wrap wrap_t = Wrap::repeat;
  float lod_bias = 0;
  float min_lod = -1000;
  float max_lod = 1000;

  bool operator==(const Sampler&) const = default;
};

inline constexpr Sampler trilinear_sampler{.min_filter = MinFilter::linear_mipmap_linear};
inline constexpr Sampler bilinear_sampler{.min_filter = MinFilter::linear};
inline constexpr Sampler nearest_sampler{.min_filter = MinFilter::nearest, .mag_filter = Filter::nearest};

}  // namespace twinpipe
