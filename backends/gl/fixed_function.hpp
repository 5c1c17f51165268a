#pragma once

#include "twinpipe/backends/gl/cached.hpp"
#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

/// Sets a context's fixed-function state, with GL calls only for what changes.
class FixedFunction {
 public:
  explicit FixedFunction(const Api& gl) : gl_(gl) {}

  /// Throws UnsupportedError if the driver cannot draw with this state. It makes no GL call.
  void check_support(const RenderState& state) const;

  void set_state(const RenderState& state);
  void set_viewport(const Rect& viewport);
  void set_scissor(const std::optional<Rect>& scissor);
  void set_color_mask(ColorMask mask);
  void set_depth_mask(bool write);

 private:
  void set_enabled(GLenum capability, bool enabled) const;
  void set_clip(const ClipControl& clip);
  void set_raster(const RasterState& raster);
  void set_depth(const DepthState& depth);
  void set_blend(const BlendState& blend);

  const Api& gl_;
  Cached<ClipControl> clip_;
  Cached<RasterState> raster_;
  Cached<DepthState> depth_;
  Cached<BlendState> blend_;
  Cached<Rect> viewport_;
  Cached<bool> scissor_test_;
  Cached<Rect> scissor_;
  Cached<ColorMask> color_mask_;
  Cached<bool> depth_mask_;
};

}  // namespace twinpipe::gl
