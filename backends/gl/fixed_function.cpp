#include "twinpipe/backends/gl/fixed_function.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {
namespace {

bool has_clip_control(const Api& gl) { return gl.VERSION_4_5 != 0 || gl.ARB_clip_control != 0; }

constexpr GLboolean gl_boolean(bool value) { return value ? GL_TRUE : GL_FALSE; }

}  // namespace

void FixedFunction::check_support(const RenderState& state) const {
  if (state.clip == ClipControl{} || has_clip_control(gl_)) return;
  throw UnsupportedError(
      fmt::format("clip control (origin {}, depth {}) needs OpenGL 4.5 or GL_ARB_clip_control, and the driver has "
                  "neither",
                  name_of(state.clip.origin), name_of(state.clip.depth)));
}

void FixedFunction::set_state(const RenderState& state) {
  set_clip(state.clip);
  set_raster(state.raster);
  set_depth(state.depth);
  set_depth_mask(state.depth.write);
  set_blend(state.blend);
  set_color_mask(state.color_mask);
}

void FixedFunction::set_viewport(const Rect& viewport) {
  if (viewport_.change_to(viewport)) gl_.Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
}

void FixedFunction::set_scissor(const std::optional<Rect>& scissor) {
  if (scissor_test_.change_to(scissor.has_value())) set_enabled(GL_SCISSOR_TEST, scissor.has_value());
  if (scissor && scissor_.change_to(*scissor)) gl_.Scissor(scissor->x, scissor->y, scissor->width, scissor->height);
}

void FixedFunction::set_color_mask(ColorMask mask) {
  if (!color_mask_.change_to(mask)) return;
  gl_.ColorMask(gl_boolean(mask.r), gl_boolean(mask.g), gl_boolean(mask.b), gl_boolean(mask.a));
}

void FixedFunction::set_depth_mask(bool write) {
  if (depth_mask_.change_to(write)) gl_.DepthMask(gl_boolean(write));
}

void FixedFunction::set_enabled(GLenum capability, bool enabled) const {
  (enabled ? gl_.Enable : gl_.Disable)(capability);
}

void FixedFunction::set_clip(const ClipControl& clip) {
  if (has_clip_control(gl_) && clip_.change_to(clip))
    gl_.ClipControl(describe(clip.origin).gl, describe(clip.depth).gl);
}

void FixedFunction::set_raster(const RasterState& raster) {
  if (!raster_.change_to(raster)) return;
  set_enabled(GL_CULL_FACE, raster.cull != Cull::none);
  if (raster.cull != Cull::none) gl_.CullFace(describe(raster.cull).gl);
  gl_.FrontFace(describe(raster.front_face).gl);
}

void FixedFunction::set_depth(const DepthState& depth) {
  if (!depth_.change_to(depth)) return;
  set_enabled(GL_DEPTH_TEST, depth.test);
  gl_.DepthFunc(describe(depth.compare).gl);
  gl_.DepthRange(static_cast<double>(depth.range.near_depth), static_cast<double>(depth.range.far_depth));
}

void FixedFunction::set_blend(const BlendState& blend) {
  if (!blend_.change_to(blend)) return;
  set_enabled(GL_BLEND, blend.enabled);
  if (!blend.enabled) return;
  gl_.BlendFuncSeparate(describe(blend.color.source).gl, describe(blend.color.destination).gl,
                        describe(blend.alpha.source).gl, describe(blend.alpha.destination).gl);
  gl_.BlendEquationSeparate(describe(blend.color.equation).gl, describe(blend.alpha.equation).gl);
  gl_.BlendColor(blend.constant.r, blend.constant.g, blend.constant.b, blend.constant.a);
}

}  // namespace twinpipe::gl
