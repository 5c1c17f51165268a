#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe {

/// A colour for each vertex. Twin of shaders_glsl/vertex_color.{vert,frag}.
struct VertexColor {
  static constexpr std::string_view name = "vertex_color";
  static constexpr bool uses_derivatives = false;
  static GlslSource glsl() { return stock_glsl(name); }

  struct Uniforms {
    Mat4f clip_from_model = Mat4f::Identity();
    TWINPIPE_MEMBERS(clip_from_model)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position;
    Vec4<F> color;
    TWINPIPE_MEMBERS(position, color)
  };
  template <Lane F>
  struct Varyings {
    Vec4<F> v_color;
    TWINPIPE_MEMBERS(v_color)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    return {.position = u.clip_from_model * vec4(in.position, 1), .varyings = {in.color}};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms&, const Varyings<F>& in) {
    return {.color = in.v_color};
  }
};

extern template ProgramDesc program_desc<VertexColor>();

}  // namespace twinpipe
