#pragma once

#include <Eigen/Core>

#include "twinpipe/pipeline/lanes/builtins.hpp"

// Lanes as Eigen scalars, which mix with plain numbers.

template <class T, int Width, int Count>
struct Eigen::NumTraits<twinpipe::Lanes<T, Width, Count>> : NumTraits<T> {
  using Real = twinpipe::Lanes<T, Width, Count>;
  using NonInteger = Real;
  using Nested = Real;
  using Literal = T;
};

template <class T, int Width, int Count, class Operation>
struct Eigen::ScalarBinaryOpTraits<twinpipe::Lanes<T, Width, Count>, T, Operation> {
  using ReturnType = twinpipe::Lanes<T, Width, Count>;
};

template <class T, int Width, int Count, class Operation>
struct Eigen::ScalarBinaryOpTraits<T, twinpipe::Lanes<T, Width, Count>, Operation> {
  using ReturnType = twinpipe::Lanes<T, Width, Count>;
};

/// GLSL's vectors and matrices. Eigen's own sums and products add in an order that depends on the instruction set, so
/// all that reaches a pixel uses the functions here, which fix it.
namespace twinpipe {

/// Not over-aligned, so that a struct has the same layout on every instruction set.
template <class F, int Rows, int Columns>
using Mat = Eigen::Matrix<F, Rows, Columns, Eigen::DontAlign>;
template <class F, int Size>
using Vec = Mat<F, Size, 1>;

template <class F>
using Vec2 = Vec<F, 2>;
template <class F>
using Vec3 = Vec<F, 3>;
template <class F>
using Vec4 = Vec<F, 4>;

using Vec2f = Vec2<float>;
using Vec3f = Vec3<float>;
using Vec4f = Vec4<float>;
using Mat2f = Mat<float, 2, 2>;
using Mat3f = Mat<float, 3, 3>;
using Mat4f = Mat<float, 4, 4>;

/// A column vector, or an Eigen expression that gives one.
template <class V>
concept Vector = std::derived_from<V, Eigen::MatrixBase<V>> && V::ColsAtCompileTime == 1;

template <class X>
inline constexpr int component_count = 1;
template <Vector V>
inline constexpr int component_count<V> = V::RowsAtCompileTime;

/// A single number stands for each component of a vector.
template <class X>
decltype(auto) component(const X& x, [[maybe_unused]] int i) {
  if constexpr (Vector<X>)
    return x.coeff(i);
  else
    return x;
}

template <class X>
using ComponentOf = std::remove_cvref_t<decltype(component(std::declval<X>(), 0))>;

/// Calls `body(i)` for i from 0 to Count - 1, unrolled, so that vectors of lanes can stay in registers.
template <int Count, class Body>
void unrolled(Body body) {
  [&]<int... i>(std::integer_sequence<int, i...>) { (body(i), ...); }(std::make_integer_sequence<int, Count>{});
}

template <int Size, class Component>
auto generate_vector(Component component_at) {
  Vec<std::remove_cvref_t<decltype(component_at(0))>, Size> result;
  unrolled<Size>([&](int i) { result.coeffRef(i) = component_at(i); });
  return result;
}

/// GLSL's constructors: the components of all the parts in order, or one number for every component.
template <int Size, class... Parts>
auto make_vector(const Parts&... parts) {
  using X = Common<float, ComponentOf<Parts>...>;
  constexpr int given = (component_count<Parts> + ...);
  static_assert(given == Size || given == 1, "a vector takes one number, or exactly as many as it has components");
  if constexpr (given == 1) {
    return generate_vector<Size>([&](int) { return X(parts...); });
  } else {
    Vec<X, Size> result;
    int next = 0;
    (unrolled<component_count<Parts>>([&](int i) { result.coeffRef(next++) = X(component(parts, i)); }), ...);
    return result;
  }
}

template <class... Parts>
auto vec2(const Parts&... parts) {
  return make_vector<2>(parts...);
}
template <class... Parts>
auto vec3(const Parts&... parts) {
  return make_vector<3>(parts...);
}
template <class... Parts>
auto vec4(const Parts&... parts) {
  return make_vector<4>(parts...);
}

template <Vector V>
auto xy(const V& v) {
  return vec2(v.coeff(0), v.coeff(1));
}
template <Vector V>
auto xyz(const V& v) {
  return vec3(v.coeff(0), v.coeff(1), v.coeff(2));
}
template <Vector V>
auto rgb(const V& v) {
  return xyz(v);
}

template <Vector V>
ComponentOf<V> sum(const V& v) {
  ComponentOf<V> total = v.coeff(0);
  unrolled<component_count<V> - 1>([&](int i) { total = total + v.coeff(i + 1); });
  return total;
}

template <Vector A, Vector B>
  requires(component_count<A> == component_count<B>)
auto dot(const A& a, const B& b) {
  auto total = a.coeff(0) * b.coeff(0);
  unrolled<component_count<A> - 1>([&](int i) { total = fma(a.coeff(i + 1), b.coeff(i + 1), total); });
  return total;
}

/// The matrix product. It is a better match than Eigen's operator wherever this namespace is visible.
template <class A, class B, int Rows, int Inner, int Columns>
Mat<Common<A, B>, Rows, Columns> operator*(const Mat<A, Rows, Inner>& a, const Mat<B, Inner, Columns>& b) {
  Mat<Common<A, B>, Rows, Columns> result;
  unrolled<Rows * Columns>([&](int i) {
    result.coeffRef(i) = dot(generate_vector<Inner>([&](int k) { return a.coeff(i % Rows, k); }),
                             generate_vector<Inner>([&](int k) { return b.coeff(k, i / Rows); }));
  });
  return result;
}

}  // namespace twinpipe
