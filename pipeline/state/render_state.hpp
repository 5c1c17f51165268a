#pragma once

#include "twinpipe/pipeline/state/basic_types.hpp"
#include "twinpipe/pipeline/state/render_enums.hpp"

/// The fixed-function state of a draw. Every default is GL's initial state.
namespace twinpipe {

/// GL 4.6 §13.7 "Primitive Clipping".
struct ClipControl {
  ClipOrigin origin = ClipOrigin::lower_left;
  DepthMode depth = DepthMode::negative_one_to_one;

  bool operator==(const ClipControl&) const = default;
};

/// The window depths of the near and the far plane, each in [0, 1]: GL 4.6 §13.8.1 "Controlling the Viewport".
struct DepthRange {
  float near_depth = 0;
  float far_depth = 1;

  bool operator==(const DepthRange&) const = default;
};

struct RasterState {
  Cull cull = Cull::none;
  Winding front_face = Winding::counter_clockwise;

  bool operator==(const RasterState&) const = default;
};

/// GL 4.6 §17.3.4 "Depth Buffer Test". With `test` off, or no depth attachment, depth is neither tested nor written.
struct DepthState {
  bool test = false;
  Compare compare = Compare::less;
  bool write = true;
  DepthRange range{};

  bool operator==(const DepthState&) const = default;
};

struct BlendFunction {
  BlendFactor source = BlendFactor::one;
  BlendFactor destination = BlendFactor::zero;
  BlendEquation equation = BlendEquation::add;

  bool operator==(const BlendFunction&) const = default;
};

/// GL 4.6 §17.3.6 "Blending".
struct BlendState {
  bool enabled = false;
  BlendFunction color{};
  BlendFunction alpha{};
  Color constant{};

  bool operator==(const BlendState&) const = default;
};

/// "Over", for a shader whose colour is not yet multiplied by its alpha. An opaque background stays opaque.
inline constexpr BlendState alpha_blending{.enabled = true,
                                           .color = {BlendFactor::src_alpha, BlendFactor::one_minus_src_alpha},
                                           .alpha = {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
/// "Over", for a shader whose colour is multiplied by its alpha.
inline constexpr BlendState premultiplied_blending{.enabled = true,
                                                   .color = {BlendFactor::one, BlendFactor::one_minus_src_alpha},
                                                   .alpha = {BlendFactor::one, BlendFactor::one_minus_src_alpha}};
inline constexpr BlendState additive_blending{
    .enabled = true, .color = {BlendFactor::one, BlendFactor::one}, .alpha = {BlendFactor::one, BlendFactor::one}};

/// The components that may be written: GL 4.6 §17.4.2 "Fine Control of Buffer Updates".
struct ColorMask {
  bool r = true;
  bool g = true;
  bool b = true;
  bool a = true;

  bool operator==(const ColorMask&) const = default;
};

struct RenderState {
  Topology topology = Topology::triangles;
  ClipControl clip{};
  RasterState raster{};
  DepthState depth{};
  BlendState blend{};
  ColorMask color_mask{};

  bool operator==(const RenderState&) const = default;
};

}  // namespace twinpipe
