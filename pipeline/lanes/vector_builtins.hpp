#pragma once

#include <algorithm>

#include "twinpipe/pipeline/lanes/trigonometry.hpp"
#include "twinpipe/pipeline/lanes/vectors.hpp"

/// GLSL's built-in functions of vectors (GLSL 4.60 chapter 8).
namespace twinpipe {

/// Operands of which at least one is a vector. As in GLSL, the others stand for every component.
template <class... Operands>
concept WithVector = (Vector<Operands> || ...);

template <class Function, class... Operands>
auto componentwise(Function function, const Operands&... operands) {
  constexpr int size = std::max({component_count<Operands>...});
  static_assert(((!Vector<Operands> || component_count<Operands> == size) && ...), "the vectors differ in size");
  return generate_vector<size>([&](int i) { return function(component(operands, i)...); });
}

/// Extends a function of single numbers to vectors. C++ has no other way to pass on a name with all its overloads.
#define TWINPIPE_COMPONENTWISE(name)                                                \
  template <class... Operands>                                                      \
    requires WithVector<Operands...>                                                \
  auto name(const Operands&... operands) {                                          \
    return componentwise([](const auto&... x) { return name(x...); }, operands...); \
  }

TWINPIPE_COMPONENTWISE(abs)
TWINPIPE_COMPONENTWISE(sign)
TWINPIPE_COMPONENTWISE(floor)
TWINPIPE_COMPONENTWISE(ceil)
TWINPIPE_COMPONENTWISE(trunc)
TWINPIPE_COMPONENTWISE(round_even)
TWINPIPE_COMPONENTWISE(fract)
TWINPIPE_COMPONENTWISE(sqrt)
TWINPIPE_COMPONENTWISE(inversesqrt)
TWINPIPE_COMPONENTWISE(saturate)
TWINPIPE_COMPONENTWISE(radians)
TWINPIPE_COMPONENTWISE(degrees)
TWINPIPE_COMPONENTWISE(exp)
TWINPIPE_COMPONENTWISE(exp2)
TWINPIPE_COMPONENTWISE(log)
TWINPIPE_COMPONENTWISE(log2)
TWINPIPE_COMPONENTWISE(sin)
TWINPIPE_COMPONENTWISE(cos)
TWINPIPE_COMPONENTWISE(tan)
TWINPIPE_COMPONENTWISE(asin)
TWINPIPE_COMPONENTWISE(acos)
TWINPIPE_COMPONENTWISE(atan)
TWINPIPE_COMPONENTWISE(sinh)
TWINPIPE_COMPONENTWISE(cosh)
TWINPIPE_COMPONENTWISE(tanh)
TWINPIPE_COMPONENTWISE(asinh)
TWINPIPE_COMPONENTWISE(acosh)
TWINPIPE_COMPONENTWISE(atanh)
TWINPIPE_COMPONENTWISE(min)
TWINPIPE_COMPONENTWISE(max)
TWINPIPE_COMPONENTWISE(mod)
TWINPIPE_COMPONENTWISE(step)
TWINPIPE_COMPONENTWISE(pow)
TWINPIPE_COMPONENTWISE(clamp)
TWINPIPE_COMPONENTWISE(mix)
TWINPIPE_COMPONENTWISE(smoothstep)
TWINPIPE_COMPONENTWISE(fma)
TWINPIPE_COMPONENTWISE(select)

template <Vector V>
auto length(const V& v) {
  return sqrt(dot(v, v));
}

template <Vector A, Vector B>
auto distance(const A& a, const B& b) {
  return length(a - b);
}

template <Vector V>
auto normalize(const V& v) {
  const auto scale = inversesqrt(dot(v, v));
  return componentwise([&](const auto& x) { return x * scale; }, v);
}

template <Vector A, Vector B>
  requires(component_count<A> == 3 && component_count<B> == 3)
auto cross(const A& a, const B& b) {
  return generate_vector<3>([&](int i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    return a.coeff(j) * b.coeff(k) - a.coeff(k) * b.coeff(j);
  });
}

template <Vector N, Vector I, Vector Reference>
auto faceforward(const N& n, const I& incident, const Reference& reference) {
  return select(dot(reference, incident) < 0.0F, n, -n);
}

template <Vector I, Vector N>
auto reflect(const I& incident, const N& n) {
  return fma(dot(n, incident) * -2.0F, n, incident);
}

template <Vector I, Vector N, Number Eta>
auto refract(const I& incident, const N& n, const Eta& eta) {
  const auto cosine = dot(n, incident);
  const auto k = 1.0F - eta * eta * (1.0F - cosine * cosine);
  return select(k < 0.0F, 0.0F, fma(-fma(eta, cosine, sqrt(k)), n, incident * eta));
}

}  // namespace twinpipe
