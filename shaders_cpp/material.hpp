#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe {

// The sRGB curves of GL 4.6 §8.24 and §17.3.7, on [0, 1]. Minimax polynomials stand in for the powers at a fraction of
// the cost. Each is within 0.07 of an 8-bit sRGB step.

template <Lane F>
F linear_from_srgb(const F& srgb) {
  const F curve = polynomial(srgb, 0.0009208F, 0.0326077F, 0.5208233F, 0.6615991F, -0.2989031F, 0.0829522F);
  return select(srgb <= 0.04045F, srgb * (1 / 12.92F), curve);
}

template <Lane F>
F srgb_from_linear(const F& linear) {
  const F curve = polynomial(sqrt(sqrt(linear)), -0.0722996F, 0.2594406F, 0.9452642F, -0.1324051F);
  return select(linear < 0.0031308F, linear * 12.92F, curve);
}

TWINPIPE_COMPONENTWISE(linear_from_srgb)
TWINPIPE_COMPONENTWISE(srgb_from_linear)

/// A model's surface, seen from either side, under studio lights that move with the camera. It lights in linear space
/// and writes sRGB. Twin of shaders_glsl/material.{vert,frag}.
struct Material {
  static constexpr std::string_view name = "material";
  static GlslSource glsl() { return stock_glsl(name); }

  struct Uniforms {
    Mat4f clip_from_view = Mat4f::Identity();
    Mat4f view_from_model = Mat4f::Identity();
    Mat3f normal_to_view = Mat3f::Identity();  ///< normal_matrix(view_from_model).
    Vec4f base_color{1, 1, 1, 1};              ///< Linear.
    bool textured = false;                     ///< Otherwise `albedo` is not read.
    bool opaque = true;                        ///< Writes an alpha of 1, whatever the surface has.
    float alpha_cutoff = 0.5F;                 ///< For CutoutMaterial alone.
    Sampler2D albedo{};                        ///< sRGB.
    TWINPIPE_MEMBERS(clip_from_view, view_from_model, normal_to_view, base_color, textured, opaque, alpha_cutoff,
                     albedo)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position, normal;
    Vec2<F> uv;
    Vec4<F> color;  ///< Linear.
    TWINPIPE_MEMBERS(position, normal, uv, color)
  };
  template <Lane F>
  struct Varyings {
    Vec3<F> v_to_eye, v_normal;
    Vec2<F> v_uv;
    Vec4<F> v_color;
    TWINPIPE_MEMBERS(v_to_eye, v_normal, v_uv, v_color)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    const Vec4<F> view = u.view_from_model * vec4(in.position, 1);
    return {.position = u.clip_from_view * view,
            .varyings = {-xyz(view), direction_of<F>(u.normal_to_view * in.normal), in.uv,
                         in.color.cwiseProduct(u.base_color)}};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>& in, const FragmentBuiltins<F>& builtins) {
    return {.color = shade(u, in, surface_color(u, in), builtins.front_facing)};
  }

  template <Lane F>
  static Vec4<F> surface_color(const Uniforms& u, const Varyings<F>& in) {
    if (!u.textured) return in.v_color;
    const Vec4<F> texel = texture(u.albedo, in.v_uv);
    return vec4(linear_from_srgb(rgb(texel)), texel[3]).cwiseProduct(in.v_color);
  }

  template <Lane F>
  static Vec4<F> shade(const Uniforms& u, const Varyings<F>& in, const Vec4<F>& surface, const Mask<F>& front_facing) {
    const Vec3f to_key{-0.48F, 0.6F, 0.64F};
    const Vec3f to_fill{0.8F, 0, 0.6F};
    const Vec3<F> outward = direction_of(in.v_normal);
    const Vec3<F> normal = select(front_facing, outward, -outward);

    // The key light reaches a little past the terminator, as a large one does.
    const F key = max(fma(dot(normal, to_key), F(0.85F), F(0.15F)), 0);
    const F fill = max(dot(normal, to_fill), 0);
    const F sky = fma(normal.y(), F(0.05F), F(0.14F));
    const Vec3<F> light = fma(Vec3f{0.88F, 0.86F, 0.81F}, key, fma(Vec3f{0.3F, 0.32F, 0.36F}, fill, sky));

    F highlight = max(dot(normal, normalize(normalize(in.v_to_eye) + to_key)), 0.25F);  // Never down to a denormal.
    unrolled<5>([&](int) { highlight = highlight * highlight; });
    const Vec3<F> lit = fma(rgb(surface), light, highlight * key * 0.06F);
    return vec4(srgb_from_linear(saturate(lit)), u.opaque ? F(1) : surface[3]);
  }

  /// Like normalize, but zero stays zero: files do hold such normals.
  template <Lane F>
  static Vec3<F> direction_of(const Vec3<F>& v) {
    return v * inversesqrt(max(dot(v, v), 1e-30F));
  }
};

/// Material, but with holes where alpha is below `alpha_cutoff`. It is a program of its own because one that may
/// discard is slower. Twin of shaders_glsl/cutout_material.{vert,frag}.
struct CutoutMaterial {
  static constexpr std::string_view name = "cutout_material";
  static GlslSource glsl() { return stock_glsl(name); }

  using Uniforms = Material::Uniforms;
  template <Lane F>
  using Attributes = Material::Attributes<F>;
  template <Lane F>
  using Varyings = Material::Varyings<F>;

  template <Lane F>
  static VertexOut<F, Material::Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    return Material::vertex(u, in);
  }

  template <Lane F>
  static FragmentOutWithDiscard<F> fragment(const Uniforms& u, const Varyings<F>& in,
                                            const FragmentBuiltins<F>& builtins) {
    const Vec4<F> surface = Material::surface_color(u, in);
    return {.color = Material::shade(u, in, surface, builtins.front_facing), .discard = surface[3] < u.alpha_cutoff};
  }
};

extern template ProgramDesc program_desc<Material>();
extern template ProgramDesc program_desc<CutoutMaterial>();

}  // namespace twinpipe
