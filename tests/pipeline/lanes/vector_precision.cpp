#include <Eigen/Geometry>
#include <Eigen/LU>

#include "precision.hpp"
#include "twinpipe/pipeline/lanes/matrix_builtins.hpp"
#include "twinpipe/pipeline/lanes/packing.hpp"
#include "twinpipe/pipeline/lanes/vector_builtins.hpp"

// Eigen, on long doubles, gives the truth. A sum may cancel, so its error is measured against the size of its terms.
namespace twinpipe::test {
namespace {

template <int Rows, int Columns = 1>
Mat<float, Rows, Columns> draw_matrix(Random& random) {
  Mat<float, Rows, Columns> m;
  for (int i = 0; i < Rows * Columns; ++i) m(i) = random.real(-1, 1) * random.real(0, 1);
  return m;
}

using test::widen;

template <int Rows, int Columns>
Mat<Real, Rows, Columns> widen(const Mat<float, Rows, Columns>& m) {
  return m.template cast<Real>();
}

/// The largest difference, in units of 2^-24 · scale.
template <int Rows, int Columns, class Exact>
Real error_against(const Mat<float, Rows, Columns>& result, const Exact& exact, Real scale = 1) {
  return (widen(result) - exact).cwiseAbs().template maxCoeff<Eigen::PropagateNaN>() / scale * 0x1p24L;
}

Real dot_error(Random& random) {
  const Vec4f a = draw_matrix<4>(random), b = draw_matrix<4>(random);
  return std::abs(widen(dot(a, b)) - widen(a).dot(widen(b))) / widen(a).cwiseProduct(widen(b)).cwiseAbs().sum() *
         0x1p24L;
}

Real length_error(Random& random) {
  const Vec4f a = draw_matrix<4>(random);
  return ulps(length(a), widen(a).norm());
}

Real distance_error(Random& random) {
  const Vec4f a = draw_matrix<4>(random), b = draw_matrix<4>(random);
  return ulps(distance(a, b), (widen(a) - widen(b)).norm());
}

Real normalize_error(Random& random) {
  const Vec4f a = draw_matrix<4>(random);
  return error_against(normalize(a), widen(a).normalized());
}

Vec3f draw_direction(Random& random) { return normalize(draw_matrix<3>(random)); }

Real cross_error(Random& random) {
  const Vec3f a = draw_direction(random), b = draw_direction(random);
  return error_against(cross(a, b), widen(a).cross(widen(b)));
}

Real reflect_error(Random& random) {
  const Vec3f i = draw_direction(random), n = draw_direction(random);
  return error_against(reflect(i, n), widen(i) - 2 * widen(n).dot(widen(i)) * widen(n));
}

Real refract_error(Random& random) {
  const Vec3f i = draw_direction(random), n = draw_direction(random);
  const float eta = random.real(0.4F, 0.9F);
  const Real cosine = widen(n).dot(widen(i)), k = 1 - widen(eta) * widen(eta) * (1 - cosine * cosine);
  return error_against(refract(i, n, eta), widen(eta) * widen(i) - (widen(eta) * cosine + sqrtl(k)) * widen(n));
}

Real faceforward_error(Random& random) {
  const Vec3f n = draw_direction(random), i = draw_direction(random), reference = draw_direction(random);
  const Real cosine = widen(reference).dot(widen(i));
  if (std::abs(cosine) < 0x1p-22L) return 0;  // Within the error of dot, either side is right.
  return error_against(faceforward(n, i, reference), widen(n) * (cosine < 0 ? 1.0L : -1.0L));
}

template <int N>
Real determinant_error(Random& random) {
  const auto m = draw_matrix<N, N>(random);
  return std::abs(widen(determinant(m)) - widen(m).determinant()) / widen(m).colwise().norm().prod() * 0x1p24L;
}

template <int N>
Real inverse_error(Random& random) {
  const Mat<float, N, N> m = draw_matrix<N, N>(random) + Mat<float, N, N>::Identity() * N;
  const Mat<Real, N, N> exact = widen(m).inverse();
  return error_against(inverse(m), exact, exact.cwiseAbs().maxCoeff());
}

Real half_error(Random& random) {
  const float x = draw(random, -65504, 65504) * random.pick(std::array{1.0F, 0x1p-15F, 0x1p-28F});
  const float rounded = unpack_half2x16(pack_half2x16(Vec2f(0, x))).y();
  return std::abs(widen(rounded) - widen(x)) / std::max(ulp(widen(x)) * 0x1p13L, 0x1p-24L);
}

Real unorm_error(Random& random) {
  const float x = draw(random, 0, 1);
  return std::abs((pack_unorm2x16(Vec2f(0, x)) >> 16U) - widen(x) * 65535.0L);
}

Real snorm_error(Random& random) {
  const float x = draw(random, -1, 1);
  return std::abs((as_int(pack_snorm2x16(Vec2f(0, x))) >> 16) - widen(x) * 32767.0L);
}

Real unpack_error(Random& random) {
  const std::uint32_t bits = random.bits();
  return std::max(ulps(unpack_unorm2x16(bits).y(), (bits >> 16U) / 65535.0L),
                  ulps(unpack_snorm2x16(bits).y(), std::max(-1.0L, (as_int(bits) >> 16) / 32767.0L)));
}

}  // namespace

std::vector<PrecisionRow> vector_precision_rows() {
  const std::string by_columns = "2^-24 of the product of the columns' lengths";
  const std::string by_largest = "2^-24 of the largest element";
  return {
      bounded("dot", "vec4 in [-1, 1]", "2^-24 of the terms' magnitudes, summed", 4, dot_error),
      bounded("length", "vec4 in [-1, 1]", "ULP", 2.5, length_error),
      bounded("distance", "vec4 in [-1, 1]", "ULP", 3.5, distance_error),
      bounded("normalize", "vec4 in [-1, 1]", "2^-24", 5, normalize_error),
      bounded("cross", "unit vec3", "2^-24", 2, cross_error),
      bounded("reflect", "unit vec3", "2^-24", 7, reflect_error),
      bounded("refract", "unit vec3, eta in [0.4, 0.9]", "2^-24", 10, refract_error),
      bounded("faceforward", "unit vec3", "2^-24", 0, faceforward_error),
      bounded("determinant", "mat2 in [-1, 1]", by_columns, 2, determinant_error<2>),
      bounded("determinant", "mat3 in [-1, 1]", by_columns, 5, determinant_error<3>),
      bounded("determinant", "mat4 in [-1, 1]", by_columns, 9, determinant_error<4>),
      bounded("inverse", "mat2 in [-1, 1], plus 2·I", by_largest, 6, inverse_error<2>),
      bounded("inverse", "mat3 in [-1, 1], plus 3·I", by_largest, 10, inverse_error<3>),
      bounded("inverse", "mat4 in [-1, 1], plus 4·I", by_largest, 16, inverse_error<4>),
      // The product that is rounded to an integer has been rounded to a float, by up to 2^-9.
      bounded("packUnorm2x16", "[0, 1]", "steps", 0.502, unorm_error),
      bounded("packSnorm2x16", "[-1, 1]", "steps", 0.502, snorm_error),
      bounded("unpackUnorm2x16, unpackSnorm2x16", "any bits", "ULP", 0.5, unpack_error),
      bounded("packHalf2x16, unpackHalf2x16", "[-65504, 65504]", "ULP of a half", 0.5, half_error),
  };
}

}  // namespace twinpipe::test
