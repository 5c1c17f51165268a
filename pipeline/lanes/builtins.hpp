#pragma once

#include <numbers>

#include "twinpipe/pipeline/lanes/primitives.hpp"

/// GLSL's built-in functions of single numbers (GLSL 4.60 chapter 8), made of primitives alone. Where GLSL leaves a
/// result undefined, it is whatever the formula gives, which is the same everywhere.
namespace twinpipe {

/// A NaN gives `low`.
template <Number X, Number Low, Number High>
auto clamp(const X& x, const Low& low, const High& high) {
  return min(max(x, low), high);
}

template <Lane F>
F saturate(const F& x) {
  return clamp(x, F(0), F(1));
}
template <Lane F>
F ceil(const F& x) {
  return -floor(-x);
}
template <Lane F>
F trunc(const F& x) {
  return select(x < 0.0F, ceil(x), floor(x));
}
template <Lane F>
F fract(const F& x) {
  return x - floor(x);
}
template <Lane F>
F sign(const F& x) {
  return select(x > 0.0F, F(1), select(x < 0.0F, F(-1), F(0)));
}
template <Lane F>
Mask<F> is_inf(const F& x) {
  return abs(x) == std::numeric_limits<float>::infinity();
}
template <Lane F>
F inversesqrt(const F& x) {
  return F(1) / sqrt(x);
}
template <Lane F>
F radians(const F& degrees) {
  return degrees * static_cast<float>(std::numbers::pi / 180);
}
template <Lane F>
F degrees(const F& radians) {
  return radians * static_cast<float>(180 / std::numbers::pi);
}

template <Number X, Number Y, Lane F = Common<X, Y>>
F mod(const X& x, const Y& y) {
  return fma(-F(y), floor(F(x) / F(y)), F(x));
}

/// Exactly x at a = 0, and exactly y at a = 1.
template <Number X, Number Y, Number A, Lane F = Common<X, Y, A>>
F mix(const X& x, const Y& y, const A& a) {
  return fma(F(a), F(y), fma(-F(a), F(x), F(x)));
}

template <Number Edge, Number X, Lane F = Common<Edge, X>>
F step(const Edge& edge, const X& x) {
  return select(F(x) < F(edge), F(0), F(1));
}

template <Number Low, Number High, Number X, Lane F = Common<Low, High, X>>
F smoothstep(const Low& edge0, const High& edge1, const X& x) {
  const F t = saturate((F(x) - F(edge0)) / (F(edge1) - F(edge0)));
  return t * t * fma(t, F(-2), F(3));
}

/// c0 + x·(c1 + x·(c2 + ...))
template <Lane F, class... Rest>
F polynomial(const F& x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return F(c0);
  else
    return fma(polynomial(x, rest...), x, F(c0));
}

/// Within 1 ULP. Results below 2^-126 are 0, as GLSL allows: denormals are slow on some processors, and highlights
/// would make them all the time.
template <Lane F>
F exp2(const F& x) {
  const F bounded = clamp(x, F(-126), F(128));
  const F whole = round_even(bounded);
  // Minimax on [-1/2, 1/2], relative error 2e-9.
  const F power = polynomial(bounded - whole, 1.0F, std::numbers::ln2_v<float>, 0.240226477F, 0.0555033237F,
                             0.00961843692F, 0.00133988739F, 0.00015353362F);
  return select(x >= -126.0F, as_float(as_uint(power) + (as_uint(truncate_in_range(whole)) << 23U)), F(0));
}

/// Within 3 ULP. Zero, denormals and negative numbers give minus infinity.
template <Lane F>
F log2(const F& x) {
  using Limits = std::numeric_limits<float>;
  constexpr std::uint32_t root_half = 0x3F3504F3;  // Splits x into a power of two and a factor in [√½, √2).
  const Uint<F> shifted = as_uint(x) - root_half;
  const F t = as_float((shifted & 0x007FFFFFU) + root_half) - 1.0F;
  // Minimax for log2(1 + t) / t, relative error 3e-8.
  const F quotient = polynomial(t, std::numbers::log2e_v<float>, -0.721347332F, 0.480910629F, -0.360703677F,
                                0.287916243F, -0.238944829F, 0.215715617F, -0.207269728F, 0.125836983F);
  const F result = fma(quotient, t, to_float(as_int(shifted) >> 23));
  return select(x < Limits::min(), F(-Limits::infinity()), select(x <= Limits::max(), result, x));
}

template <Lane F>
F exp(const F& x) {
  return exp2(x * std::numbers::log2e_v<float>);
}
template <Lane F>
F log(const F& x) {
  return log2(x) * std::numbers::ln2_v<float>;
}

/// A negative base counts as 0, so that a highlight whose cosine was not clamped stays dark, as it does on a GPU.
template <Number X, Number Y, Lane F = Common<X, Y>>
F pow(const X& x, const Y& y) {
  return exp2(F(y) * log2(F(x)));
}

}  // namespace twinpipe
