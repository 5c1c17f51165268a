#pragma once

#include "twinpipe/pipeline/lanes/builtins.hpp"

/// GLSL's angle and trigonometry functions (GLSL 4.60 §8.1). docs/glsl-precision.md has their measured errors.
namespace twinpipe {

/// x + x³·(c0 + x²·(c1 + ...))
template <Lane F, class... Coefficients>
F odd_polynomial(const F& x, Coefficients... coefficients) {
  const F square = x * x;
  return fma(polynomial(square, coefficients...) * square, x, x);
}

/// Compares rather than copies the sign bit, which for a NaN differs between processors.
template <Lane F>
F negate_if_negative(const F& value, const F& x) {
  return select(x < 0.0F, -value, value);
}

/// sin(x + π·half_turns), for half_turns of 0 or ½. Within 2^-22 for |x| up to 10,000, and always in [-1, 1].
template <Lane F>
F shifted_sine(const F& x, float half_turns) {
  const F whole = round_even(fma(x, F(std::numbers::inv_pi_v<float>), F(half_turns)));
  const F multiple = whole - half_turns;
  // π in three parts, so that x - multiple·π keeps its precision.
  const F reduced = fma(multiple, F(3.43024902e-15F),
                        fma(multiple, F(8.74227766e-8F), fma(multiple, F(-std::numbers::pi_v<float>), x)));
  const F r = select(fract(whole * 0.5F) == 0.0F, reduced, -reduced);
  // Minimax on [-π/2, π/2], with the last coefficient raised until π/2 gives 1. Relative error 5e-8.
  return clamp(odd_polynomial(r, -0.166666597F, 0.0083330553F, -0.000198087815F, 2.6045e-06F), F(-1), F(1));
}

template <Lane F>
F sin(const F& x) {
  return shifted_sine(x, 0.0F);
}
template <Lane F>
F cos(const F& x) {
  return shifted_sine(x, 0.5F);
}
template <Lane F>
F tan(const F& x) {
  return sin(x) / cos(x);
}

/// asin |x| up to ½, and half of acos |x| above. Beyond 1, where rounding often takes a dot product, x counts as 1.
template <Lane F>
F reduced_arcsine(const F& x) {
  const F a = min(F(1), abs(x));
  const F r = select(a > 0.5F, sqrt(fma(a, F(-0.5F), F(0.5F))), a);
  // Minimax on [0, 1/2], relative error 5e-9.
  return odd_polynomial(r, 0.166667521F, 0.0749530941F, 0.0454691537F, 0.0241847429F, 0.0421583876F);
}

template <Lane F>
F asin(const F& x) {
  const F angle = reduced_arcsine(x);
  return negate_if_negative(select(abs(x) > 0.5F, fma(angle, F(-2), F(std::numbers::pi_v<float> / 2)), angle), x);
}

template <Lane F>
F acos(const F& x) {
  constexpr float pi = std::numbers::pi_v<float>;
  const F angle = negate_if_negative(reduced_arcsine(x), x);
  return select(abs(x) > 0.5F, fma(angle, F(2), select(x < 0.0F, F(pi), F(0))), F(pi / 2) - angle);
}

/// The angle of the point (x, y), both at least 0. The origin gives 0.
template <Lane F>
F first_quadrant_angle(const F& y, const F& x) {
  const Mask<F> steep = y > x;
  const F ratio = select(steep, x, y) / select(steep, y, x);
  const F slope = select(x == y, sign(x), ratio);  // Neither 0 / 0 nor ∞ / ∞.
  // Minimax on [0, 1], relative error 1.1e-7.
  const F angle = odd_polynomial(slope, -0.333323926F, 0.199742287F, -0.140414074F, 0.0996868163F, -0.06020597F,
                                 0.0247360021F, -0.00482305884F);
  return select(steep, F(std::numbers::pi_v<float> / 2) - angle, angle);
}

template <Lane F>
F atan(const F& y_over_x) {
  return negate_if_negative(first_quadrant_angle(abs(y_over_x), F(1)), y_over_x);
}

/// In [-π, π]. The sign of a zero does not count, so atan(0, 0) is 0 and atan(-0, -1) is π.
template <Number Y, Number X, Lane F = Common<Y, X>>
F atan(const Y& y, const X& x) {
  const F angle = first_quadrant_angle(abs(F(y)), abs(F(x)));
  return negate_if_negative(select(F(x) < 0.0F, F(std::numbers::pi_v<float>) - angle, angle), F(y));
}

/// e^|x| / 2, which overflows no sooner than sinh and cosh do.
template <Lane F>
F half_exponential(const F& x) {
  return exp2(fma(abs(x), F(std::numbers::log2e_v<float>), F(-1)));
}

template <Lane F>
F sinh(const F& x) {
  const F half = half_exponential(x);
  // Minimax on [0, 1], where the difference would cancel. Relative error 3e-8.
  const F near_zero = odd_polynomial(x, 0.166667163F, 0.00833027251F, 0.000203730873F);
  return select(abs(x) > 1.0F, negate_if_negative(half - F(0.25F) / half, x), near_zero);
}

template <Lane F>
F cosh(const F& x) {
  const F half = half_exponential(x);
  return half + F(0.25F) / half;
}

/// Exactly ±1 for large arguments, where sinh / cosh would be ∞ / ∞.
template <Lane F>
F tanh(const F& x) {
  const F far = F(1) - F(1) / (half_exponential(x + x) + 0.5F);
  // Minimax on [0, 5/8], relative error 1.2e-7.
  const F near_zero = odd_polynomial(x, -0.333323419F, 0.133081838F, -0.0519482531F, 0.0151958037F);
  return select(abs(x) > 0.625F, negate_if_negative(far, x), near_zero);
}

/// From here on, adding 1 to a float changes next to nothing.
inline constexpr float dwarfs_one = 0x1p24F;

/// log(1 + x) for x >= 0. The second term restores what rounding 1 + x loses.
template <Lane F>
F log_one_plus(const F& x) {
  const F rounded = x + 1.0F;
  return log(rounded) + select(x < dwarfs_one, (x - (rounded - 1.0F)) / rounded, F(0));
}

/// log(1 + excess), where 1 + excess = x + √(x² ± 1). For a large x, whose square may overflow, that is log 2x.
template <Lane F>
F hyperbolic_angle(const F& x, const F& excess) {
  const Mask<F> large = x > dwarfs_one;
  return log_one_plus(select(large, x, excess)) + select(large, F(std::numbers::ln2_v<float>), F(0));
}

template <Lane F>
F asinh(const F& x) {
  const F a = abs(x);
  return negate_if_negative(hyperbolic_angle(a, fma(a, a / (sqrt(fma(a, a, F(1))) + 1.0F), a)), x);
}

/// Below 1, x counts as 1.
template <Lane F>
F acosh(const F& x) {
  const F above_one = max(F(0), x - 1.0F);
  return hyperbolic_angle(x, above_one + sqrt(fma(above_one, above_one, above_one + above_one)));
}

/// Infinite from ±1 outwards.
template <Lane F>
F atanh(const F& x) {
  const F a = min(F(1), abs(x));
  return negate_if_negative(log_one_plus((a + a) / (F(1) - a)) * 0.5F, x);
}

}  // namespace twinpipe
