#pragma once

#include <algorithm>

#include "twinpipe/pipeline/lanes/vectors.hpp"

namespace twinpipe {

/// Every float from `low` to `high`. A formula run on ranges bounds its results for all inputs in them, with each
/// operation rounded either way, as GLSL 4.60 §4.7.1 allows a driver. The bounds must be finite, but for a quotient by
/// a range that holds zero.
struct Range {
  float low = 0;
  float high = 0;

  Range() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Range(Number exact) : low(static_cast<float>(exact)), high(low) {}
  Range(float lowest, float highest) : low(lowest), high(highest) {}

  bool contains(float x) const { return low <= x && x <= high; }

  friend Range operator-(const Range& a) { return {-a.high, -a.low}; }
  friend Range operator+(const Range& a, const Range& b) { return enclosing({a.low + b.low, a.high + b.high}); }
  friend Range operator-(const Range& a, const Range& b) { return a + -b; }
  friend Range operator*(const Range& a, const Range& b) {
    return enclosing({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  }
  friend Range operator/(const Range& a, const Range& b) {
    if (b.contains(0)) return {-infinity, infinity};
    return enclosing({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
  }
  /// Fused or not.
  friend Range fma(const Range& a, const Range& b, const Range& c) { return a * b + c; }
  friend Range min(const Range& a, const Range& b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
  friend Range max(const Range& a, const Range& b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }

 private:
  static constexpr float infinity = std::numeric_limits<float>::infinity();

  static Range enclosing(std::initializer_list<float> rounded) {
    return {std::nextafter(std::min(rounded), -infinity), std::nextafter(std::max(rounded), infinity)};
  }
};

template <>
inline constexpr bool is_float_like<Range> = true;

}  // namespace twinpipe

template <>
struct Eigen::NumTraits<twinpipe::Range> : NumTraits<float> {
  using Real = twinpipe::Range;
  using NonInteger = Real;
  using Nested = Real;
};
