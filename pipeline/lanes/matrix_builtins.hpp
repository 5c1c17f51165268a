#pragma once

#include "twinpipe/pipeline/lanes/vectors.hpp"

/// GLSL's functions of square matrices (GLSL 4.60 §8.6), by cofactors. Eigen's own choose their order of operations by
/// the instruction set.
namespace twinpipe {

template <Lane F, int N>
F determinant(const Mat<F, N, N>& m);

/// The determinant of `m` without one row and one column, negated if row + column is odd.
template <Lane F, int N>
F cofactor(const Mat<F, N, N>& m, int row, int column) {
  Mat<F, N - 1, N - 1> rest;
  unrolled<(N - 1) * (N - 1)>([&](int index) {
    const int i = index % (N - 1), j = index / (N - 1);
    rest.coeffRef(i, j) = m.coeff(i < row ? i : i + 1, j < column ? j : j + 1);
  });
  const F value = determinant(rest);
  return (row + column) % 2 == 0 ? value : -value;
}

/// Expanded down the first column.
template <Lane F, int N>
F determinant(const Mat<F, N, N>& m) {
  if constexpr (N == 1)
    return m.coeff(0, 0);
  else if constexpr (N == 2)
    return m.coeff(0, 0) * m.coeff(1, 1) - m.coeff(1, 0) * m.coeff(0, 1);  // Not fused, so that equal columns give 0.
  else
    return dot(generate_vector<N>([&](int row) { return m.coeff(row, 0); }),
               generate_vector<N>([&](int row) { return cofactor(m, row, 0); }));
}

/// A singular matrix gives infinities and NaNs.
template <Lane F, int N>
Mat<F, N, N> inverse(const Mat<F, N, N>& m) {
  const F scale = F(1) / determinant(m);
  Mat<F, N, N> result;
  unrolled<N * N>([&](int i) { result.coeffRef(i % N, i / N) = cofactor(m, i / N, i % N) * scale; });
  return result;
}

}  // namespace twinpipe
