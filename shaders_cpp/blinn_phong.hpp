#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe {

/// A textured surface under one distant light. Twin of shaders_glsl/blinn_phong.{vert,frag}.
struct BlinnPhong {
  static constexpr std::string_view name = "blinn_phong";
  static GlslSource glsl() { return stock_glsl(name); }

  struct Uniforms {
    Mat4f clip_from_world = Mat4f::Identity();
    Mat4f world_from_model = Mat4f::Identity();  ///< Turns normals too, so it should scale all axes alike.
    Vec3f eye{0, 0, 1};                          ///< In the world.
    Vec3f to_light{0, 0, 1};                     ///< In the world; of any length.
    Vec3f light_color{0.8F, 0.8F, 0.8F};
    Vec3f ambient{0.2F, 0.2F, 0.2F};
    Vec4f color{1, 1, 1, 1};  ///< Multiplies `albedo`.
    float shininess = 32;
    Sampler2D albedo{};
    Sampler2D specular{};  ///< The highlight's colour.
    TWINPIPE_MEMBERS(clip_from_world, world_from_model, eye, to_light, light_color, ambient, color, shininess, albedo,
                     specular)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position, normal;
    Vec2<F> uv;
    TWINPIPE_MEMBERS(position, normal, uv)
  };
  template <Lane F>
  struct Varyings {
    Vec3<F> v_to_eye, v_normal;
    Vec2<F> v_uv;
    TWINPIPE_MEMBERS(v_to_eye, v_normal, v_uv)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    const Vec4<F> world = u.world_from_model * vec4(in.position, 1);
    return {.position = u.clip_from_world * world,
            .varyings = {u.eye - xyz(world), xyz(u.world_from_model * vec4(in.normal, 0)), in.uv}};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>& in) {
    const Vec3f to_light = normalize(u.to_light);
    const Vec3<F> normal = normalize(in.v_normal);
    const Vec3<F> halfway = normalize(normalize(in.v_to_eye) + to_light);
    const F diffuse = max(dot(normal, to_light), 0);
    // The highlight fades out where the light grazes, so that it has no hard edge.
    const F highlight = pow(max(dot(normal, halfway), 0), u.shininess) * min(diffuse * 8, 1);

    const Vec4<F> base = texture(u.albedo, in.v_uv).cwiseProduct(u.color);
    const Vec3<F> gloss = rgb(texture(u.specular, in.v_uv)).cwiseProduct(u.light_color);
    const Vec3<F> lit = rgb(base).cwiseProduct(fma(u.light_color, diffuse, u.ambient));
    return {.color = vec4(fma(gloss, highlight, lit), base[3])};
  }
};

extern template ProgramDesc program_desc<BlinnPhong>();

}  // namespace twinpipe
