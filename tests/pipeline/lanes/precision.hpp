#pragma once

#include <functional>
#include <string>
#include <vector>

#include "twinpipe/pipeline/lanes/vectors.hpp"
#include "twinpipe/tests/support/random.hpp"

/// The rows of docs/glsl-precision.md: each built-in, its inputs, and how far from the truth it may be.
namespace twinpipe::test {

using Real = long double;

inline Real widen(float x) { return static_cast<Real>(x); }

/// The outcome for one input, in the row's unit.
struct Trial {
  Real error = 0;
  Real allowed = 0;
};

struct PrecisionRow {
  std::string function;
  std::string inputs;
  std::string unit;
  std::string bound;
  std::function<Trial(Random&)> trial;
};

/// The distance between floats at x.
inline Real ulp(Real x) { return std::ldexp(1.0L, std::max(std::ilogb(x), -126) - 23); }

inline Real ulps(float result, Real exact) { return std::abs(widen(result) - exact) / ulp(exact); }

/// Half the time evenly over the values, and half the time evenly over the floats, most of which are tiny.
inline float draw(Random& random, float low, float high) {
  if (random.one_in(2)) return static_cast<float>(widen(low) + (widen(high) - widen(low)) * random.bits() * 0x1p-32L);
  const auto rank = [](float x) { return x < 0 ? -std::int64_t{as_uint(-x)} : std::int64_t{as_uint(x)}; };
  const std::int64_t chosen = rank(low) + random.bits() % (rank(high) - rank(low) + 1);
  const float magnitude = as_float(static_cast<std::uint32_t>(std::abs(chosen)));
  return chosen < 0 ? -magnitude : magnitude;
}

/// A row whose bound does not depend on the input.
PrecisionRow bounded(std::string function, std::string inputs, std::string unit, double bound,
                     std::function<Real(Random&)> error);

std::vector<PrecisionRow> scalar_precision_rows();
std::vector<PrecisionRow> vector_precision_rows();

}  // namespace twinpipe::test
