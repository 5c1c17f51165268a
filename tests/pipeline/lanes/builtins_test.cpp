#include <gtest/gtest.h>

#include "twinpipe/pipeline/lanes/transforms.hpp"

namespace twinpipe {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// Over evenly spaced inputs. `unit(exact)` is what the error is measured in.
template <class Function, class Exact, class Unit>
long double worst_error(float low, float high, Function function, Exact exact, Unit unit) {
  constexpr int steps = 200'000;
  long double worst = 0;
  for (int i = 0; i <= steps; ++i) {
    const float x = mix(low, high, static_cast<float>(i) / steps);
    const long double truth = exact(static_cast<long double>(x));
    worst = std::max(worst, std::abs(static_cast<long double>(function(x)) - truth) / unit(truth));
  }
  return worst;
}

long double ulp(long double x) { return std::ldexp(1.0L, std::max(std::ilogb(x), -126) - 23); }
long double absolute(long double) { return 1; }

TEST(Builtins, Exp2IsWithinOneUlp) {
  const auto exact = [](long double x) { return std::exp2(x); };
  EXPECT_LE(worst_error(-126, 127.99F, twinpipe::exp2<float>, exact, ulp), 1);
  EXPECT_LE(worst_error(-1, 1, twinpipe::exp2<float>, exact, ulp), 1);
  EXPECT_EQ(exp2(10.0F), 1024);
  EXPECT_EQ(exp2(-127.0F), 0);
  EXPECT_EQ(exp2(128.0F), std::numeric_limits<float>::infinity());
}

TEST(Builtins, Log2IsWithinThreeUlp) {
  const auto exact = [](long double x) { return std::log2(x); };
  for (const float high : {1e-30F, 2.0F, 100.0F, 3e38F})
    EXPECT_LE(worst_error(high / 1000, high, twinpipe::log2<float>, exact, ulp), 3);
  EXPECT_EQ(log2(0.125F), -3);
  EXPECT_EQ(log2(0.0F), -std::numeric_limits<float>::infinity());
}

TEST(Builtins, SineAndCosineAreWithinTheirBound) {
  for (const float reach : {pi, 10'000.0F}) {
    EXPECT_LE(worst_error(
                  -reach, reach, twinpipe::sin<float>, [](long double x) { return std::sin(x); }, absolute),
              0x1p-22L);
    EXPECT_LE(worst_error(
                  -reach, reach, twinpipe::cos<float>, [](long double x) { return std::cos(x); }, absolute),
              0x1p-22L);
  }
  EXPECT_EQ(sin(0.0F), 0);
  EXPECT_EQ(cos(0.0F), 1);
  EXPECT_LE(abs(sin(3e38F)), 1);
}

TEST(Builtins, CommonFunctions) {
  EXPECT_EQ(mod(-1.0F, 4.0F), 3);
  EXPECT_EQ(fract(-0.25F), 0.75F);
  EXPECT_EQ(sign(-3.0F), -1);
  EXPECT_EQ(step(2.0F, 2.0F), 1);
  EXPECT_EQ(mix(0.1F, 0.7F, 1.0F), 0.7F);
  EXPECT_EQ(mix(2.0F, 6.0F, 0.25F), 3);
  EXPECT_EQ(smoothstep(0.0F, 4.0F, 1.0F), 0.15625F);  // t = 1/4: t²·(3 - 2t) = 5/32.
  EXPECT_EQ(pow(0.0F, 5.0F), 0);
  EXPECT_EQ(pow(4.0F, 1.5F), 8);
  EXPECT_FLOAT_EQ(log(exp(1.5F)), 1.5F);
  EXPECT_FLOAT_EQ(degrees(radians(30.0F)), 30);
}

TEST(Builtins, GeometricFunctions) {
  EXPECT_EQ(dot(Vec3f(1, 2, 3), Vec3f(4, -5, 6)), 12);
  EXPECT_EQ(cross(Vec3f(1, 2, 3), Vec3f(4, 5, 6)), Vec3f(-3, 6, -3));
  EXPECT_EQ(distance(Vec2f(1, 1), Vec2f(4, 5)), 5);
  EXPECT_EQ(normalize(Vec2f(0, -4)), Vec2f(0, -1));
  EXPECT_EQ(reflect(Vec2f(3, -2), Vec2f(0, 1)), Vec2f(3, 2));
  EXPECT_EQ(faceforward(Vec2f(0, 1), Vec2f(0, 1), Vec2f(0, 1)), Vec2f(0, -1));
  // Snell's law: the sine goes from 0.8 to 0.6.
  EXPECT_TRUE(refract(Vec2f(0.8F, -0.6F), Vec2f(0, 1), 0.75F).isApprox(Vec2f(0.6F, -0.8F)));
  EXPECT_EQ(refract(Vec2f(0.8F, -0.6F), Vec2f(0, 1), 1.5F), Vec2f(0, 0));
  EXPECT_EQ(clamp(vec4(Vec2f(-1, 0.5F), 2, 1), 0, 1), Vec4f(0, 0.5F, 1, 1));
}

TEST(Builtins, MatrixProductAddsFromLeftToRight) {
  // In that order the 1s are lost one by one. Added in pairs, the last two would count.
  const Mat4f ones = Mat4f::Ones();
  EXPECT_EQ((ones * Vec4f(0x1p24F, 1, 1, 1)).x(), 0x1p24F);
  EXPECT_EQ((Mat2f{{1, 2}, {3, 4}} * Mat2f{{5, 6}, {7, 8}}), (Mat2f{{19, 22}, {43, 50}}));
}

TEST(Transforms, MovePointsWhereTheySay) {
  EXPECT_EQ(translation({1, 2, 3}) * scaling({2, 2, 4}) * Vec4f(1, 1, 1, 1), Vec4f(3, 4, 7, 1));
  EXPECT_TRUE((rotation({0, 0, 5}, pi / 2) * Vec4f(1, 0, 2, 1)).isApprox(Vec4f(0, 1, 2, 1)));
  EXPECT_EQ(look_at({5, 0, 0}, {0, 0, 0}) * Vec4f(0, 1, -2, 1), Vec4f(2, 1, -5, 1));
  const Mat4f projection = perspective(pi / 2, 2, 1, 3);
  EXPECT_TRUE((projection * Vec4f(2, 1, -1, 1)).isApprox(Vec4f(1, 1, -1, 1)));
  EXPECT_TRUE((projection * Vec4f(0, -3, -3, 1)).isApprox(Vec4f(0, -3, 3, 3)));
  EXPECT_EQ(orthographic(0, 4, 0, 2, 1, 3) * Vec4f(4, 0, -3, 1), Vec4f(1, -1, 1, 1));
}

TEST(Transforms, NormalsStayPerpendicularAndOutside) {
  EXPECT_TRUE(normalize(normal_matrix(scaling({4, 3, 1})) * Vec3f(1, 1, 0)).isApprox(Vec3f(0.6F, 0.8F, 0)));
  EXPECT_EQ(normal_matrix(scaling({-1, 1, 1})) * Vec3f(1, 0, 0), Vec3f(-1, 0, 0));
}

}  // namespace
}  // namespace twinpipe
