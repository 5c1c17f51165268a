#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"

/// Shaders that take clip coordinates as they are, and between them use all that a shader can.
namespace twinpipe::test {

template <Lane F>
struct ClipVertex {
  Vec4<F> position, color;
  TWINPIPE_MEMBERS(position, color)
};

template <Lane F>
struct ColorVarying {
  Vec4<F> v_color;
  TWINPIPE_MEMBERS(v_color)
};

struct PassThrough {
  template <Lane F>
  using Attributes = ClipVertex<F>;
  template <Lane F>
  using Varyings = ColorVarying<F>;

  template <class Uniforms, Lane F>
  static VertexOut<F, ColorVarying> vertex(const Uniforms&, const ClipVertex<F>& in) {
    return {in.position, {in.color}};
  }

  static GlslSource with_fragment_shader(const std::string& body) {
    return {
        "#version 330 core\nin vec4 position, color; out vec4 v_color; void main() { gl_Position = position; v_color = "
        "color; }",
        "#version 330 core\nin vec4 v_color; out vec4 result;" + body};
  }
};

struct ClipSpace : PassThrough {
  static constexpr bool uses_derivatives = false;
  static GlslSource glsl() { return with_fragment_shader("void main() { result = v_color; }"); }

  struct Uniforms {};

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms&, const Varyings<F>& in) {
    return {in.v_color};
  }
};

/// Discards a checkerboard in window space. Shows derivatives, 1/w and which way the triangle faces.
struct Cutout : PassThrough {
  static GlslSource glsl() {
    return with_fragment_shader(R"(uniform float cell;
      void main() {
        vec2 slopes = vec2(dFdx(v_color.r), dFdy(v_color.g)) * 20.0 + 0.5;
        if (mod(floor(gl_FragCoord.x / cell) + floor(gl_FragCoord.y / cell), 2.0) == 0.0) discard;
        result = vec4(slopes, gl_FrontFacing ? gl_FragCoord.z : gl_FragCoord.w * 0.5, v_color.a);
      })");
  }

  struct Uniforms {
    float cell = 16;
    TWINPIPE_MEMBERS(cell)
  };

  template <Lane F>
  static FragmentOutWithDiscard<F> fragment(const Uniforms& u, const Varyings<F>& in, const FragmentBuiltins<F>& gl) {
    const Vec2<F> slopes = fma(vec2(dfdx(in.v_color[0]), dfdy(in.v_color[1])), 20, 0.5F);
    return {.color = vec4(slopes, select(gl.front_facing, gl.frag_coord.z(), gl.frag_coord.w() * 0.5F), in.v_color[3]),
            .discard = mod(sum(floor(xy(gl.frag_coord) / u.cell)), 2) == 0};
  }
};

/// Takes its depth from its colour, and its colour from a texture, with a bias and with a given level.
struct Sculpted : PassThrough {
  static GlslSource glsl() {
    return with_fragment_shader(R"(uniform sampler2D map; uniform float lods[2];
      void main() {
        result = mix(texture(map, v_color.rg * 3.0 - 1.0, lods[0]), textureLod(map, v_color.gb, lods[1]), 0.5);
        gl_FragDepth = v_color.b;
      })");
  }

  struct Uniforms {
    Sampler2D map{};
    std::array<float, 2> lods{};
    TWINPIPE_MEMBERS(map, lods)
  };

  template <Lane F>
  static FragmentOutWithDepth<F> fragment(const Uniforms& u, const Varyings<F>& in) {
    const Vec4<F>& color = in.v_color;
    return {.color = mix(texture(u.map, fma(xy(color), 3, -1), u.lods[0]),
                         texture_lod(u.map, vec2(color[1], color[2]), u.lods[1]), 0.5F),
            .depth = color[2]};
  }
};

using Vertex = ClipVertex<float>;

/// Two triangles, from (left, bottom) to (right, top) in normalized device coordinates.
inline std::vector<Vertex> rectangle(float left, float bottom, float right, float top, float z, const Vec4f& color) {
  const auto at = [&](float x, float y) { return Vertex{{x, y, z, 1}, color}; };
  return {at(left, bottom), at(right, bottom), at(right, top), at(left, bottom), at(right, top), at(left, top)};
}

inline std::vector<Vertex> full_screen(const Vec4f& color, float z = 0) { return rectangle(-1, -1, 1, 1, z, color); }

}  // namespace twinpipe::test
