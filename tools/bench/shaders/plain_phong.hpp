#pragma once

#include "twinpipe/pipeline/shader/cpp_shader.hpp"

namespace twinpipe::bench {

/// Blinn-Phong with no textures, for a model that is already in the world. Twin of plain_phong.{vert,frag}.
struct PlainPhong {
  static constexpr std::string_view name = "plain_phong";
  static constexpr bool uses_derivatives = false;

  struct Uniforms {
    Mat4f clip_from_world = Mat4f::Identity();
    Vec3f eye{0, 0, 1};
    Vec3f to_light{0, 0, 1};
    Vec3f color{0.8F, 0.5F, 0.3F};
    float shininess = 32;
    TWINPIPE_MEMBERS(clip_from_world, eye, to_light, color, shininess)
  };
  template <Lane F>
  struct Attributes {
    Vec3<F> position, normal;
    TWINPIPE_MEMBERS(position, normal)
  };
  template <Lane F>
  struct Varyings {
    Vec3<F> v_to_eye, v_normal;
    TWINPIPE_MEMBERS(v_to_eye, v_normal)
  };

  template <Lane F>
  static VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>& in) {
    return {.position = u.clip_from_world * vec4(in.position, 1), .varyings = {u.eye - in.position, in.normal}};
  }

  template <Lane F>
  static FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>& in) {
    const Vec3f to_light = normalize(u.to_light);
    const Vec3<F> normal = normalize(in.v_normal);
    const Vec3<F> halfway = normalize(normalize(in.v_to_eye) + to_light);
    const F diffuse = max(dot(normal, to_light), 0);
    const F highlight = pow(max(dot(normal, halfway), 0), u.shininess);
    return {.color = vec4(fma(u.color, fma(diffuse, 0.8F, 0.2F), highlight * 0.5F), 1)};
  }
};

}  // namespace twinpipe::bench
