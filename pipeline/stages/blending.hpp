#pragma once

#include "twinpipe/pipeline/stages/fixed_point.hpp"
#include "twinpipe/pipeline/state/render_state.hpp"

/// GL 4.6 §17.3.6 "Blending", and the write that follows it.
namespace twinpipe {

template <Lane F>
struct BlendInputs {
  Vec4<F> source, destination, constant;
};

/// Table 17.2, for component i.
template <Lane F>
F blend_factor(BlendFactor factor, const BlendInputs<F>& in, int i) {
  using enum BlendFactor;
  const auto& [s, d, c] = in;
  switch (factor) {
    case zero: break;
    case one: return F(1);
    case src_color: return s[i];
    case one_minus_src_color: return F(1) - s[i];
    case dst_color: return d[i];
    case one_minus_dst_color: return F(1) - d[i];
    case src_alpha: return s[3];
    case one_minus_src_alpha: return F(1) - s[3];
    case dst_alpha: return d[3];
    case one_minus_dst_alpha: return F(1) - d[3];
    case constant_color: return c[i];
    case one_minus_constant_color: return F(1) - c[i];
    case constant_alpha: return c[3];
    case one_minus_constant_alpha: return F(1) - c[3];
    case src_alpha_saturate: return i == 3 ? F(1) : min(s[3], F(1) - d[3]);
  }
  return F(0);
}

/// Table 17.1, for component i.
template <Lane F>
F blend_component(const BlendFunction& function, const BlendInputs<F>& in, int i) {
  const F& s = in.source[i];
  const F& d = in.destination[i];
  const F weighted_d = d * blend_factor(function.destination, in, i);
  const F source_factor = blend_factor(function.source, in, i);
  switch (function.equation) {
    case BlendEquation::add: break;
    case BlendEquation::subtract: return fma(s, source_factor, -weighted_d);
    case BlendEquation::reverse_subtract: return fma(-s, source_factor, weighted_d);
    case BlendEquation::min: return min(s, d);
    case BlendEquation::max: return max(s, d);
  }
  return fma(s, source_factor, weighted_d);
}

inline Vec4f vector_of(const Color& color) { return {color.r, color.g, color.b, color.a}; }

/// For a fixed-point target, whose blending clamps the source and the constant to [0, 1] first.
template <Lane F>
Vec4<F> blend(const BlendState& state, const Vec4<F>& source, const Vec4<F>& destination) {
  if (!state.enabled) return source;
  const BlendInputs<F> in{saturate(source), destination, saturate(vector_of(state.constant)).cast<F>()};
  return generate_vector<4>([&](int i) { return blend_component(i < 3 ? state.color : state.alpha, in, i); });
}

/// The bits of an rgba8 texel that may change: GL 4.6 §17.4.2 "Fine Control of Buffer Updates".
constexpr std::uint32_t writable_bits(const ColorMask& mask) {
  return (mask.r ? 0xFFU : 0) | (mask.g ? 0xFF00U : 0) | (mask.b ? 0xFF0000U : 0) | (mask.a ? 0xFF000000U : 0);
}

template <class U>
U masked_write(const U& incoming, const U& stored, std::uint32_t writable) {
  return (incoming & writable) | (stored & ~writable);
}

}  // namespace twinpipe
