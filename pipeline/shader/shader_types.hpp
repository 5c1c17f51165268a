#pragma once

#include <string_view>
#include <tuple>

#include "twinpipe/pipeline/lanes/memory.hpp"
#include "twinpipe/pipeline/stages/fragment_shading.hpp"
#include "twinpipe/pipeline/stages/texture_unit.hpp"
#include "twinpipe/pipeline/stages/vertex_shading.hpp"
#include "twinpipe/pipeline/state/resources.hpp"

/// Names the members of a shader's Uniforms, Attributes or Varyings, in the order of their declaration. The names are
/// those of the GLSL twin, of vertex layouts and of scene files. A struct with no members needs none.
#define TWINPIPE_MEMBERS(...)                                    \
  static constexpr std::string_view member_names = #__VA_ARGS__; \
  auto members() { return std::tie(__VA_ARGS__); }               \
  auto members() const { return std::tie(__VA_ARGS__); }

/// What a C++ shader is written with, beside the stages' own types.
namespace twinpipe {

/// A uniform that is given as `{texture, sampler}`, and read with the functions below.
struct Sampler2D {
  Texture texture{};
  Sampler sampler{};
  const TextureUnit* unit = nullptr;  ///< Set while a shader runs.
};

template <Lane F>
Vec4<F> look_up_texture(const Sampler2D& sampler, const Vec2<F>& uv, TextureFunction function, const F& lod) {
  static_assert(F::size <= TextureLookup::capacity);
  TextureLookup lookup;
  lookup.count = std::max(F::size, 4);
  lookup.call = {function};
  // A single invocation fills its quad with copies.
  for (int lane = 0; lane < lookup.count; lane += F::size) {
    store(&lookup.s[lane], uv.x());
    store(&lookup.t[lane], uv.y());
    if (function != TextureFunction::sample) store(&lookup.lod[lane], lod);
  }
  sampler.unit->sample(*sampler.unit, lookup);
  return generate_vector<4>([&](int i) { return load<F>(lookup.color[i].data()); });
}

/// GLSL's texture(), for a fragment shader that uses derivatives.
template <Vector V, QuadLane F = ComponentOf<V>>
Vec4<F> texture(const Sampler2D& sampler, const V& uv) {
  return look_up_texture<F>(sampler, uv, TextureFunction::sample, 0);
}

template <Vector V, Number Bias, QuadLane F = ComponentOf<V>>
Vec4<F> texture(const Sampler2D& sampler, const V& uv, const Bias& bias) {
  return look_up_texture<F>(sampler, uv, TextureFunction::sample_biased, bias);
}

/// GLSL's textureLod(), for any shader.
template <Vector V, Number Lod, Lane F = ComponentOf<V>>
Vec4<F> texture_lod(const Sampler2D& sampler, const V& uv, const Lod& lod) {
  return look_up_texture<F>(sampler, uv, TextureFunction::sample_lod, lod);
}

}  // namespace twinpipe
