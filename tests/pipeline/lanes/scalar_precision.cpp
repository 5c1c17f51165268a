#include <fmt/format.h>

#include "precision.hpp"
#include "twinpipe/pipeline/lanes/trigonometry.hpp"

namespace twinpipe::test {
namespace {

using Rows = std::vector<PrecisionRow>;
using Exact = Real (*)(Real);
using Function = float (*)(const float&);

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr float half_turn = std::numbers::pi_v<float>;
constexpr float least = std::numeric_limits<float>::min(), most = std::numeric_limits<float>::max();

struct Domain {
  float low;
  float high;

  std::string text() const {
    if (high == most) return low == -most ? "finite" : fmt::format("from {:.3g}", low);
    return fmt::format("[{:.7g}, {:.7g}]", low, high);
  }
};
constexpr Domain finite{-most, most}, positive{least, most};

PrecisionRow relative(std::string name, Function function, Exact exact, Domain domain, double bound) {
  return bounded(std::move(name), domain.text(), "ULP", bound, [=](Random& random) {
    const float x = draw(random, domain.low, domain.high);
    return ulps(function(x), exact(widen(x)));
  });
}

/// In units of 2^-24.
PrecisionRow absolute(std::string name, Function function, Exact exact, Domain domain, double bound) {
  return bounded(std::move(name), domain.text(), "2^-24", bound, [=](Random& random) {
    const float x = draw(random, domain.low, domain.high);
    return std::abs(widen(function(x)) - exact(widen(x))) * 0x1p24L;
  });
}

/// GLSL's bound for exp, in which rounding the exponent costs more the larger it is.
PrecisionRow exponential(std::string name, Function function, Exact exact, Domain domain) {
  return {std::move(name), domain.text(), "ULP", "3 + 2·abs(x)", [=](Random& random) {
            const float x = draw(random, domain.low, domain.high);
            return Trial{ulps(function(x), exact(widen(x))), 3 + 2 * std::abs(widen(x))};
          }};
}

/// GLSL's bounds for log2, a product and exp2, one after the other.
Trial power_trial(float x, float y) {
  const Real logarithm = log2l(widen(x)), exponent = widen(y) * logarithm, exact = powl(widen(x), widen(y));
  const Real logarithm_error = x >= 0.5F && x <= 2 ? 0x1p-21L : 3 * ulp(logarithm);
  const Real exponent_error = std::abs(widen(y)) * logarithm_error + ulp(exponent) / 2;
  return {ulps(pow(x, y), exact), 3 + 2 * std::abs(exponent) + exact * (exp2l(exponent_error) - 1) / ulp(exact)};
}

Rows exponential_rows() {
  return {
      relative("exp2", exp2<float>, exp2l, {-126, 127.9F}, 1),
      exponential("exp", exp<float>, expl, {-1, 1}),
      exponential("exp", exp<float>, expl, {-87, 88.7F}),
      relative("log2", log2<float>, log2l, positive, 3),
      relative("log2", log2<float>, log2l, {0.5F, 2}, 3),
      relative("log", log<float>, logl, {least, 0.5F}, 3),
      absolute("log", log<float>, logl, {0.5F, 2}, 8),
      relative("log", log<float>, logl, {2, most}, 3),
      {"pow", "x in [0.01, 100], y in [-16, 16]", "ULP", "inherited",
       [](Random& random) {
         const float x = draw(random, 0.01F, 100);
         return power_trial(x, draw(random, -16, 16));
       }},
      {"pow", "x in [0.001, 1], y = 2.2", "ULP", "inherited",
       [](Random& random) { return power_trial(draw(random, 0.001F, 1), 2.2F); }},
      relative("sqrt", sqrt<float>, sqrtl, {0, most}, 0.5),
      relative(
          "inversesqrt", inversesqrt<float>, [](Real x) { return 1 / sqrtl(x); }, positive, 2),
  };
}

Rows trigonometry_rows() {
  return {
      relative(
          "radians", radians<float>, [](Real x) { return x * pi / 180; }, finite, 1.5),
      relative(
          "degrees", degrees<float>, [](Real x) { return x * 180 / pi; }, {-1e36F, 1e36F}, 1.5),
      absolute("sin", sin<float>, sinl, {-half_turn, half_turn}, 4),
      absolute("sin", sin<float>, sinl, {-1e4F, 1e4F}, 4),
      absolute("cos", cos<float>, cosl, {-half_turn, half_turn}, 4),
      absolute("cos", cos<float>, cosl, {-1e4F, 1e4F}, 4),
      relative("tan", tan<float>, tanl, {-half_turn, half_turn}, 6),
      relative("asin", asin<float>, asinl, {-1, 1}, 3),
      relative("acos", acos<float>, acosl, {-1, 1}, 3),
      relative("atan(y_over_x)", atan<float>, atanl, finite, 4),
      relative("atan(y_over_x)", atan<float>, atanl, {-4, 4}, 4),
      bounded("atan(y, x)", "[-100, 100]", "ULP", 4,
              [](Random& random) {
                const float y = draw(random, -100, 100), x = draw(random, -100, 100);
                return ulps(atan(y, x), atan2l(widen(y), widen(x)));
              }),
      exponential("sinh", sinh<float>, sinhl, {-2, 2}),
      exponential("sinh", sinh<float>, sinhl, {-89.4F, 89.4F}),
      exponential("cosh", cosh<float>, coshl, {-2, 2}),
      exponential("cosh", cosh<float>, coshl, {-89.4F, 89.4F}),
      relative("tanh", tanh<float>, tanhl, finite, 3),
      relative("tanh", tanh<float>, tanhl, {-4, 4}, 3),
      relative("asinh", asinh<float>, asinhl, finite, 5),
      relative("asinh", asinh<float>, asinhl, {-4, 4}, 5),
      relative("acosh", acosh<float>, acoshl, {1, most}, 5),
      relative("acosh", acosh<float>, acoshl, {1, 4}, 5),
      relative("atanh", atanh<float>, atanhl, {-0.99999994F, 0.99999994F}, 5),
  };
}

Real mod_error(Random& random) {
  const float x = draw(random, -1000, 1000), y = draw(random, 0.01F, 100);
  const Real period = widen(y);
  // Where x / y rounds to a whole number, the result is that of the next period.
  const Real off = std::abs(widen(mod(x, y)) - (widen(x) - period * floorl(widen(x) / period)));
  const bool at_seam = fract(x / y) == 0;
  return (at_seam ? std::min(off, std::abs(off - period)) : off) / ulp(period);
}

Real mix_error(Random& random) {
  const float x = draw(random, -100, 100), y = draw(random, -100, 100), a = draw(random, 0, 1);
  const Real exact = widen(x) * (1 - widen(a)) + widen(y) * widen(a);
  return std::abs(widen(mix(x, y, a)) - exact) / ulp(widen(std::max(std::abs(x), std::abs(y))));
}

Real smoothstep_error(Random& random) {
  const float low = random.real(-10, 10), high = low + draw(random, 0.01F, 10), x = random.real(low - 1, high + 1);
  const Real t = std::clamp((widen(x) - widen(low)) / (widen(high) - widen(low)), 0.0L, 1.0L);
  return std::abs(widen(smoothstep(low, high, x)) - t * t * (3 - 2 * t)) * 0x1p24L;
}

Real selection_error(Random& random) {
  const float x = draw(random, -9, 9), a = draw(random, -9, 9), b = draw(random, -9, 9);
  return ulps(min(a, b), widen(std::fmin(a, b))) + ulps(max(a, b), widen(std::fmax(a, b))) +
         ulps(step(a, x), x >= a ? 1 : 0) + ulps(clamp(x, a, b), widen(std::fmin(std::fmax(x, a), b)));
}

Rows common_rows() {
  constexpr Domain with_fractions{-2e7F, 2e7F};
  return {
      relative("abs", abs<float>, fabsl, finite, 0),
      relative(
          "sign", sign<float>, [](Real x) { return x == 0 ? 0 : x / fabsl(x); }, finite, 0),
      relative("floor", floor<float>, floorl, with_fractions, 0),
      relative("ceil", ceil<float>, ceill, with_fractions, 0),
      relative("trunc", trunc<float>, truncl, with_fractions, 0),
      relative("round, roundEven", round_even<float>, nearbyintl, with_fractions, 0),
      relative(
          "fract", fract<float>, [](Real x) { return x - floorl(x); }, with_fractions, 0.5),
      bounded("min, max, clamp, step", "[-9, 9]", "ULP", 0, selection_error),
      bounded("mod", "x in [-1000, 1000], y in [0.01, 100]", "ULP of y", 0.5, mod_error),
      bounded("mix", "x and y in [-100, 100], a in [0, 1]", "ULP of the larger end", 1, mix_error),
      bounded("smoothstep", "edges in [-10, 20]", "2^-24", 6, smoothstep_error),
  };
}

}  // namespace

std::vector<PrecisionRow> scalar_precision_rows() {
  Rows all;
  for (const Rows& rows : {trigonometry_rows(), exponential_rows(), common_rows()})
    all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

}  // namespace twinpipe::test
