#pragma once

#include "twinpipe/pipeline/state/enum_table.hpp"

namespace twinpipe {

/// GL 4.6 §10.1 "Primitive Types".
enum class Topology { triangles, triangle_strip, triangle_fan };

constexpr auto enum_rows(Topology) {
  using enum Topology;
  return std::to_array<EnumRow<Topology>>({
      {triangles, "triangles", 0x0004},
      {triangle_strip, "triangle_strip", 0x0005},
      {triangle_fan, "triangle_fan", 0x0006},
  });
}

/// GL 4.6 §13.7 "Primitive Clipping".
enum class ClipOrigin { lower_left, upper_left };

constexpr auto enum_rows(ClipOrigin) {
  using enum ClipOrigin;
  return std::to_array<EnumRow<ClipOrigin>>({
      {lower_left, "lower_left", 0x8CA1},
      {upper_left, "upper_left", 0x8CA2},
  });
}

enum class DepthMode { negative_one_to_one, zero_to_one };

constexpr auto enum_rows(DepthMode) {
  using enum DepthMode;
  return std::to_array<EnumRow<DepthMode>>({
      {negative_one_to_one, "negative_one_to_one", 0x935E},
      {zero_to_one, "zero_to_one", 0x935F},
  });
}

/// GL 4.6 §14.6.1 "Basic Polygon Rasterization".
enum class Cull { none, front, back, front_and_back };

constexpr auto enum_rows(Cull) {
  using enum Cull;
  return std::to_array<EnumRow<Cull>>({
      {none, "none", 0x0000},
      {front, "front", 0x0404},
      {back, "back", 0x0405},
      {front_and_back, "front_and_back", 0x0408},
  });
}

enum class Winding { counter_clockwise, clockwise };

constexpr auto enum_rows(Winding) {
  using enum Winding;
  return std::to_array<EnumRow<Winding>>({
      {counter_clockwise, "counter_clockwise", 0x0901},
      {clockwise, "clockwise", 0x0900},
  });
}

/// Of a varying: GL 4.6 §14.6.1, and §13.6 "Flatshading".
enum class Interpolation { smooth, noperspective, flat };

/// GL 4.6 §17.3.4 "Depth Buffer Test".
enum class Compare { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

constexpr auto enum_rows(Compare) {
  using enum Compare;
  return std::to_array<EnumRow<Compare>>({
      {never, "never", 0x0200},
      {less, "less", 0x0201},
      {equal, "equal", 0x0202},
      {less_equal, "less_equal", 0x0203},
      {greater, "greater", 0x0204},
      {not_equal, "not_equal", 0x0205},
      {greater_equal, "greater_equal", 0x0206},
      {always, "always", 0x0207},
  });
}

/// GL 4.6 table 17.1.
enum class BlendEquation { add, subtract, reverse_subtract, min, max };

constexpr auto enum_rows(BlendEquation) {
  using enum BlendEquation;
  return std::to_array<EnumRow<BlendEquation>>({
      {add, "add", 0x8006},
      {subtract, "subtract", 0x800A},
      {reverse_subtract, "reverse_subtract", 0x800B},
      {min, "min", 0x8007},
      {max, "max", 0x8008},
  });
}

/// GL 4.6 table 17.2.
enum class BlendFactor {
  zero,
  one,
  src_color,
  one_minus_src_color,
  src_alpha,
  one_minus_src_alpha,
  dst_alpha,
  one_minus_dst_alpha,
  dst_color,
  one_minus_dst_color,
  src_alpha_saturate,
  constant_color,
  one_minus_constant_color,
  constant_alpha,
  one_minus_constant_alpha
};

constexpr auto enum_rows(BlendFactor) {
  using enum BlendFactor;
  return std::to_array<EnumRow<BlendFactor>>({
      {zero, "zero", 0x0000},
      {one, "one", 0x0001},
      {src_color, "src_color", 0x0300},
      {one_minus_src_color, "one_minus_src_color", 0x0301},
      {src_alpha, "src_alpha", 0x0302},
      {one_minus_src_alpha, "one_minus_src_alpha", 0x0303},
      {dst_alpha, "dst_alpha", 0x0304},
      {one_minus_dst_alpha, "one_minus_dst_alpha", 0x0305},
      {dst_color, "dst_color", 0x0306},
      {one_minus_dst_color, "one_minus_dst_color", 0x0307},
      {src_alpha_saturate, "src_alpha_saturate", 0x0308},
      {constant_color, "constant_color", 0x8001},
      {one_minus_constant_color, "one_minus_constant_color", 0x8002},
      {constant_alpha, "constant_alpha", 0x8003},
      {one_minus_constant_alpha, "one_minus_constant_alpha", 0x8004},
  });
}

}  // namespace twinpipe
