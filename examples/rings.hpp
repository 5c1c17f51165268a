#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"

using namespace twinpipe;

/// Concentric rings, antialiased with derivatives, in a disc.
struct Rings {
  struct Uniforms {
    Vec3f color{1, 0.6F, 0.1F};
    float rings = 6;
    TWINPIPE_MEMBERS(color, rings)
  };
  template <Lane F>
  struct Attributes {
    Vec2<F> position;
    TWINPIPE_MEMBERS(position)
  };
  template <Lane F>
  struct Varyings {
    Vec2<F> point;
    TWINPIPE_MEMBERS(point)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms&, const Attributes<F>& in) {
    return {.position = vec4(in.position, 0, 1), .varyings = {in.position}};
  }

  template <Lane F>
  static FragmentOutWithDiscard<F> fragment(const Uniforms& u, const Varyings<F>& in) {
    const F radius = length(in.point) * u.rings;
    const F ring = smoothstep(-1, 1, (abs(fract(radius) - 0.5F) - 0.25F) / fwidth(radius));
    return {.color = vec4(u.color * mix(0.3F, 1, ring), 1), .discard = radius > u.rings};
  }
};
