#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe {

/// A texture times a colour, unlit. Twin of shaders_glsl/textured.{vert,frag}.
struct Textured {
  static constexpr std::string_view name = "textured";
  static GlslSource glsl() { return stock_glsl(name); }

  struct Uniforms {
    Mat4f clip_from_model = Mat4f::Identity();
    Vec4f color{1, 1, 1, 1};
    Sampler2D albedo{};
    TWINPIPE_MEMBERS(clip_from_model, color, albedo)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position;
    Vec2<F> uv;
    TWINPIPE_MEMBERS(position, uv)
  };
  template <Lane F>
  struct Varyings {
    Vec2<F> v_uv;
    TWINPIPE_MEMBERS(v_uv)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    return {.position = u.clip_from_model * vec4(in.position, 1), .varyings = {in.uv}};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>& in) {
    return {.color = texture(u.albedo, in.v_uv).cwiseProduct(u.color)};
  }
};

extern template ProgramDesc program_desc<Textured>();

}  // namespace twinpipe
