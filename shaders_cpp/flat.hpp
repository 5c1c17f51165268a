#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe {

/// One colour. Twin of shaders_glsl/flat.{vert,frag}.
struct Flat {
  static constexpr std::string_view name = "flat";
  static constexpr bool uses_derivatives = false;
  static GlslSource glsl() { return stock_glsl(name); }

  struct Uniforms {
    Mat4f clip_from_model = Mat4f::Identity();
    Vec4f color{1, 1, 1, 1};
    TWINPIPE_MEMBERS(clip_from_model, color)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position;
    TWINPIPE_MEMBERS(position)
  };
  template <Lane F>
  struct Varyings {};

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    return {.position = u.clip_from_model * vec4(in.position, 1)};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>&) {
    return {.color = u.color};
  }
};

extern template ProgramDesc program_desc<Flat>();

}  // namespace twinpipe
