#include <gtest/gtest.h>

#include "twinpipe/pipeline/lanes/matrix_builtins.hpp"
#include "twinpipe/pipeline/lanes/packing.hpp"
#include "twinpipe/pipeline/lanes/transforms.hpp"

namespace twinpipe {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity(), nan = std::numeric_limits<float>::quiet_NaN();

TEST(Builtins, ExponentialsAtTheirEdges) {
  EXPECT_EQ(exp2(10.0F), 1024);
  EXPECT_EQ(exp2(-127.0F), 0);
  EXPECT_EQ(exp2(128.0F), infinity);
  EXPECT_EQ(exp2(nan), 0);
  EXPECT_EQ(log2(0.125F), -3);
  EXPECT_EQ(log2(infinity), infinity);
  EXPECT_TRUE(is_nan(log2(nan)));
  for (const float x : {0.0F, 1e-40F, -1.0F}) {
    EXPECT_EQ(log2(x), -infinity);
    EXPECT_EQ(pow(x, 2.0F), 0);
    EXPECT_EQ(pow(x, 0.0F), 0);
  }
}

TEST(Builtins, TrigonometryAtItsEdges) {
  EXPECT_EQ(sin(0.0F), 0);
  EXPECT_EQ(cos(0.0F), 1);
  EXPECT_LE(abs(sin(3e38F)), 1);
  EXPECT_EQ(asin(1.001F), pi / 2);
  EXPECT_EQ(asin(-infinity), -pi / 2);
  EXPECT_EQ(acos(1.001F), 0);
  EXPECT_EQ(acos(-1.001F), pi);
  EXPECT_EQ(atan(-infinity), -pi / 2);
  EXPECT_EQ(atan(0.0F, 0.0F), 0);
  EXPECT_EQ(atan(-0.0F, -1.0F), pi);
  EXPECT_EQ(atan(-3.0F, 0.0F), -pi / 2);
  EXPECT_FLOAT_EQ(atan(infinity, -infinity), 3 * pi / 4);
  EXPECT_TRUE(is_nan(asin(nan)) && is_nan(acos(nan)) && is_nan(atan(nan)) && is_nan(atan(1.0F, nan)));
}

TEST(Builtins, HyperbolicFunctionsAtTheirEdges) {
  EXPECT_EQ(tanh(Vec4f(10, -100, 3e38F, -infinity)), Vec4f(1, -1, 1, -1));
  EXPECT_EQ(sinh(Vec3f(0, 90, -infinity)), Vec3f(0, infinity, -infinity));
  EXPECT_EQ(cosh(Vec2f(0, -90)), Vec2f(1, infinity));
  EXPECT_EQ(asinh(Vec2f(0, -infinity)), Vec2f(0, -infinity));
  EXPECT_EQ(acosh(Vec4f(1, 0.999F, -infinity, infinity)), Vec4f(0, 0, 0, infinity));
  EXPECT_EQ(atanh(Vec3f(0, 1, -1.5F)), Vec3f(0, infinity, -infinity));
  EXPECT_TRUE(is_inf(-infinity));
  EXPECT_FALSE(is_inf(nan) || is_inf(3e38F));
}

TEST(Builtins, PackingClampsAndRoundsToEven) {
  EXPECT_EQ(pack_unorm2x16(Vec2f(-1, 2)), 0xFFFF0000);
  EXPECT_EQ(pack_snorm2x16(Vec2f(-2, 0.25F)), 0x20008001U);
  EXPECT_EQ(unpack_snorm2x16(0x7FFF8000U), Vec2f(-1, 1));
  EXPECT_EQ(pack_half2x16(Vec2f(1, -2)), 0xC0003C00);
  EXPECT_EQ(pack_half2x16(Vec2f(2049, 2051)), 0x68026800U);  // Halves are 2 apart here.
  EXPECT_EQ(pack_half2x16(Vec2f(0x1p-25F, 0x3p-25F)), 0x00020000U);
  EXPECT_EQ(pack_half2x16(Vec2f(65519, 65520)), 0x7C007BFFU);
  EXPECT_EQ(pack_half2x16(Vec2f(-nan, -3e38F)), 0xFC007E00);
}

TEST(Builtins, EveryHalfSurvivesUnpackingAndPacking) {
  for (std::uint32_t half = 0; half <= 0xFFFF; ++half) {
    const bool is_number = (half & 0x7FFFU) <= 0x7C00;
    ASSERT_EQ(pack_half2x16(unpack_half2x16(half)), is_number ? half : 0x7E00);
  }
}

TEST(Builtins, DeterminantAndInverse) {
  EXPECT_EQ(inverse(Mat2f{{1, 2}, {3, 4}}), (Mat2f{{-2, 1}, {1.5F, -0.5F}}));
  EXPECT_EQ(inverse(Mat3f{{1, 2, 3}, {0, 1, 4}, {5, 6, 0}}), (Mat3f{{-24, 18, 5}, {20, -15, -4}, {-5, 4, 1}}));
  EXPECT_EQ(inverse(translation({1, 2, 3}) * scaling({2, 2, 4})),
            scaling({0.5F, 0.5F, 0.25F}) * translation({-1, -2, -3}));
  EXPECT_EQ(determinant(scaling({2, -3, 4})), -24);
  EXPECT_EQ(determinant(Mat2f{{0.1F, 0.1F}, {0.7F, 0.7F}}), 0);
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
