#pragma once

#include "twinpipe/pipeline/stages/fixed_point.hpp"
#include "twinpipe/pipeline/stages/implementation_choices.hpp"
#include "twinpipe/pipeline/state/sampler.hpp"

/// GL 4.6 §8.14.2 "Coordinate Wrapping and Texel Selection": which texels of a level a lookup reads, and their mean.
namespace twinpipe {

// As the specification states it, in real numbers. These bound the fixed-point forms below, which are what is drawn.

/// Table 8.20.
constexpr int wrap_texel(int coord, int size, Wrap mode) {
  const auto modulo = [](int a, int b) { return (a % b + b) % b; };
  const auto mirror = [](int a) { return a >= 0 ? a : -(1 + a); };
  switch (mode) {
    case Wrap::repeat: return modulo(coord, size);
    case Wrap::mirrored_repeat: return (size - 1) - mirror(modulo(coord, 2 * size) - size);
    case Wrap::clamp_to_edge: break;
  }
  return std::clamp(coord, 0, size - 1);
}

/// Eq. 8.13 in two dimensions: τ = (1 - α)(1 - β)·τ00 + α(1 - β)·τ10 + (1 - α)β·τ01 + αβ·τ11.
template <Lane F>
F bilinear(const F& t00, const F& t10, const F& t01, const F& t11, const F& alpha, const F& beta) {
  return mix(mix(t00, t10, alpha), mix(t01, t11, alpha), beta);
}

// In fixed point.

/// Table 8.20 applied to the coordinate, once for all levels. The result is in [0, 1]; NaN gives 0.
template <Lane F>
F wrap_coordinate(const F& s, Wrap mode) {
  switch (mode) {
    case Wrap::repeat: return max(fract(s), F(0));
    case Wrap::mirrored_repeat: return max(abs(fma(round_even(s * 0.5F), F(-2), s)), F(0));
    case Wrap::clamp_to_edge: break;
  }
  return saturate(s);
}

/// Along one axis, a lookup reads texels i0 and i0 + 1.
template <class U>
struct TexelPair {
  U from_border;  ///< i0 + 1, which counts from the level's border.
  U weight;       ///< α, of the second texel, from 0 to 255.
};

/// The bits of a coordinate's fraction that a filter keeps as its weight.
constexpr std::uint32_t fraction_mask(Filter filter) { return filter == Filter::linear ? filter_weight_one - 1 : 0; }

/// With u = size·s (eq. 8.10):
///
///   nearest:  i0 = ⌊u⌋,      α = 0
///   linear:   i0 = ⌊u - ½⌋,  α = frac(u - ½)
///
/// A repeating texture finds its opposite side in the border; the others stop at the centre of the edge's texel.
template <Lane F>
TexelPair<Uint<F>> select_texels(const F& wrapped, const F& scaled_size, const Uint<F>& fractions, Wrap mode) {
  constexpr float texel = filter_weight_one;
  // One texel on for the border. A linear filter goes back 127.5 steps: half a texel, less what rounds α to nearest.
  F position = fma(wrapped, scaled_size, fma(to_float(as_int(fractions)), -0.5F, texel));
  if (mode != Wrap::repeat) position = clamp(position, F(texel), scaled_size);
  const Uint<F> fixed = as_uint(truncate_in_range(position));
  return {fixed >> filter_weight_bits, fixed & fractions};
}

/// An 8-bit colour with 8 more bits of fraction, two components to a word.
template <class U>
struct FineColor {
  U red_blue, green_alpha;
};

template <class U>
U in_both_halves(const U& x) {
  return x | x << 16U;
}

/// (1 - α)·a + α·b for two rgba8 texels. It is exact.
template <class U>
FineColor<U> mix_texels(const U& a, const U& b, const U& alpha) {
  const U weight_b = in_both_halves(alpha), weight_a = U(filter_weight_one * 0x10001) - weight_b;
  const auto mix_halves = [&](const U& x, const U& y) {
    return multiply_halves_low(x, weight_a) + multiply_halves_low(y, weight_b);
  };
  return {mix_halves(low_bytes(a), low_bytes(b)), mix_halves(high_bytes(a), high_bytes(b))};
}

/// (1 - β)·a + β·b, less than 1/256 of an 8-bit step off, and exact where a = b.
template <class U>
FineColor<U> mix_fine(const FineColor<U>& a, const FineColor<U>& b, const U& beta) {
  const U weight = in_both_halves(beta) << 8U;
  const auto mix_halves = [&](const U& x, const U& y) {
    return x - multiply_halves_high(x, weight) + multiply_halves_high(y, weight);
  };
  return {mix_halves(a.red_blue, b.red_blue), mix_halves(a.green_alpha, b.green_alpha)};
}

/// Eq. 8.13 for rgba8 texels.
template <class U>
FineColor<U> bilinear_rgba8(const U& t00, const U& t10, const U& t01, const U& t11, const U& alpha, const U& beta) {
  return mix_fine(mix_texels(t00, t10, alpha), mix_texels(t01, t11, alpha), beta);
}

template <class U>
Vec4<Float<U>> float_from_fine(const FineColor<U>& color) {
  const float step = float_from_unorm(1.0F / filter_weight_one, 8);
  const auto convert = [&](const U& half) { return to_float(as_int(half)) * step; };
  return {convert(color.red_blue & 0xFFFFU), convert(color.green_alpha & 0xFFFFU), convert(color.red_blue >> 16U),
          convert(color.green_alpha >> 16U)};
}

}  // namespace twinpipe
