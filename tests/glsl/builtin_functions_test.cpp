#include <numbers>

#include "expressions.hpp"

namespace twinpipe::test {
namespace {

using BuiltinFunctions = GlslExpressions;

constexpr float pi = std::numbers::pi_v<float>, e = std::numbers::e_v<float>, ln2 = std::numbers::ln2_v<float>;

TEST_F(BuiltinFunctions, Trigonometry) {
  // At ln 2, sinh is 3/4, cosh is 5/4 and tanh is 3/5.
  expect_values({{"radians(V(vec2(180, -90)))", {pi, -pi / 2}},
                 {"degrees(V(pi / 4.0))", {45}},
                 {"sin(V(vec3(0, pi / 6.0, -pi / 2.0)))", {0, 0.5F, -1}},
                 {"cos(V(vec3(0, pi / 3.0, pi)))", {1, 0.5F, -1}},
                 {"tan(V(vec2(pi / 4.0, 0.6435011)))", {1, 0.75F}},
                 {"asin(V(vec2(0.5, -1)))", {pi / 6, -pi / 2}},
                 {"acos(V(vec2(0.5, -1)))", {pi / 3, pi}},
                 {"atan(V(vec2(1, -1.7320508)))", {pi / 4, -pi / 3}},
                 {"atan(V(vec4(1, 1, -1, -2)), V(vec4(1, -1, -1, 0)))", {pi / 4, 3 * pi / 4, -3 * pi / 4, -pi / 2}},
                 {"sinh(V(vec2(ln2, -ln2)))", {0.75F, -0.75F}},
                 {"cosh(V(ln2))", {1.25F}},
                 {"tanh(V(vec2(ln2, -9)))", {0.6F, -1}},
                 {"asinh(V(-0.75))", {-ln2}},
                 {"acosh(V(1.25))", {ln2}},
                 {"atanh(V(0.6))", {ln2}}},
                {.declarations = "const float pi = 3.14159265, ln2 = 0.69314718;"});
}

TEST_F(BuiltinFunctions, Exponentials) {
  expect_values({{"pow(V(vec3(4, 2, 0)), V(vec3(1.5, -2, 3)))", {8, 0.25F, 0}},
                 {"exp(V(vec2(1, 0)))", {e, 1}},
                 {"log(V(vec2(2, 1)))", {ln2, 0}},
                 {"exp2(V(vec2(5, -1)))", {32, 0.5F}},
                 {"log2(V(vec2(8, 0.25)))", {3, -2}},
                 {"sqrt(V(vec2(9, 0)))", {3, 0}},
                 {"inversesqrt(V(16.0))", {0.25F}}});
}

TEST_F(BuiltinFunctions, CommonOnFloats) {
  expect_values({{"abs(V(x))", {1.75F, 0, 2.5F, 3.5F}},
                 {"sign(V(x))", {-1, 0, 1, 1}},
                 {"floor(V(x))", {-2, 0, 2, 3}},
                 {"ceil(V(x))", {-1, 0, 3, 4}},
                 {"trunc(V(x))", {-1, 0, 2, 3}},
                 {"round(V(vec2(-1.75, 2.25)))", {-2, 2}},
                 {"roundEven(V(x))", {-2, 0, 2, 4}},
                 {"fract(V(x))", {0.25F, 0, 0.5F, 0.5F}},
                 {"mod(V(x), V(2.0))", {0.25F, 0, 0.5F, 1.5F}},
                 {"mod(V(vec2(7, 7)), V(vec2(4, -4)))", {3, -1}},
                 {"split(V(x.xz))", {-0.75F, 0.5F, -1, 2}},
                 {"min(V(x), V(1.0))", {-1.75F, 0, 1, 1}},
                 {"max(V(x), V(x.wzyx))", {3.5F, 2.5F, 2.5F, 3.5F}},
                 {"clamp(V(x), V(-1.0), V(3.0))", {-1, 0, 2.5F, 3}},
                 {"mix(V(vec2(2, 0)), V(vec2(6, 8)), V(0.25))", {3, 2}},
                 {"mix(V(vec2(2, 0)), V(vec2(6, 8)), V(vec2(1, 2)))", {6, 16}},
                 {"mix(V(x), V(-x), greaterThan(V(x), vec4(3)))", {-1.75F, 0, 2.5F, -3.5F}},
                 {"step(V(2.5), V(x))", {0, 0, 1, 1}},
                 {"smoothstep(V(0.0), V(4.0), V(vec4(-1, 1, 2, 5)))", {0, 0.15625F, 0.5F, 1}},
                 {"isnan(uintBitsToFloat(V(uvec3(0x7FC00000u, 0x7F800000u, 0))))", {1, 0, 0}},
                 {"isinf(uintBitsToFloat(V(uvec3(0x7FC00000u, 0xFF800000u, 0))))", {0, 1, 0}},
                 {"floatBitsToInt(V(vec2(1, -2))) >> 23", {127, -128}},
                 {"floatBitsToUint(V(-2.0)) >> 23", {384}},
                 {"intBitsToFloat(V(0x40400000))", {3}}},
                {.declarations = R"(
                  const vec4 x = vec4(-1.75, 0, 2.5, 3.5);
                  vec4 split(vec2 v) { vec2 whole, part = modf(v, whole); return vec4(part, whole); })"});
}

TEST_F(BuiltinFunctions, CommonOnIntegers) {
  expect_values({{"abs(V(ivec2(-3, 4)))", {3, 4}},
                 {"sign(V(ivec3(-3, 0, 4)))", {-1, 0, 1}},
                 {"min(V(ivec2(-3, 4)), V(1))", {-3, 1}},
                 {"max(V(ivec2(-3, 4)), V(1))", {1, 4}},
                 {"clamp(V(ivec3(-3, 1, 4)), V(-1), V(2))", {-1, 1, 2}},
                 {"min(V(uvec2(0x80000000u, 1)), V(5u))", {5, 1}},
                 {"max(V(uvec2(0x80000000u, 1)), V(5u))", {0x1p31F, 5}},
                 {"clamp(V(uvec2(0x80000000u, 1)), V(2u), V(7u))", {7, 2}}});
}

TEST_F(BuiltinFunctions, Packing) {
  expect_values({{"bytes(packUnorm2x16(V(vec2(0.2, 2))))", {0x33, 0x33, 0xFF, 0xFF}},
                 {"bytes(packSnorm2x16(V(vec2(-1, 0.25))))", {0x01, 0x80, 0x00, 0x20}},
                 {"bytes(packHalf2x16(V(vec2(1, -2))))", {0x00, 0x3C, 0x00, 0xC0}},
                 {"unpackUnorm2x16(V(0xFFFF3333u))", {0.2F, 1}},
                 {"unpackSnorm2x16(V(0x20008000u))", {-1, 0.25F}},
                 {"unpackHalf2x16(V(0xC0003C00u))", {1, -2}}},
                {.version = "#version 300 es\n",
                 .declarations = "uvec4 bytes(uint x) { return uvec4(x, x >> 8, x >> 16, x >> 24) & 255u; }"});
}

TEST_F(BuiltinFunctions, Geometry) {
  expect_values({{"length(V(vec3(2, 3, 6)))", {7}},
                 {"length(V(-2.0))", {2}},
                 {"distance(V(vec2(1, 1)), V(vec2(4, 5)))", {5}},
                 {"distance(V(1.0), V(4.0))", {3}},
                 {"dot(V(vec4(1, 2, 3, 1)), V(vec4(4, -5, 6, 2)))", {14}},
                 {"dot(V(2.0), V(3.0))", {6}},
                 {"cross(V(vec3(1, 2, 3)), V(vec3(4, 5, 6)))", {-3, 6, -3}},
                 {"normalize(V(vec2(3, -4)))", {0.6F, -0.8F}},
                 {"normalize(V(-3.0))", {-1}},
                 {"faceforward(V(vec2(1, 2)), V(vec2(0, 1)), V(vec2(0, 1)))", {-1, -2}},
                 {"faceforward(V(2.0), V(1.0), V(-1.0))", {2}},
                 {"reflect(V(vec2(3, -2)), V(vec2(0, 1)))", {3, 2}},
                 {"reflect(V(3.0), V(1.0))", {-3}},
                 {"refract(V(vec2(0.8, -0.6)), V(vec2(0, 1)), V(0.75))", {0.6F, -0.8F}},
                 {"refract(V(vec2(0.8, -0.6)), V(vec2(0, 1)), V(1.5))", {0, 0}},
                 {"refract(V(-1.0), V(1.0), V(0.5))", {-1}}});
}

TEST_F(BuiltinFunctions, Matrices) {
  expect_values({{"matrixCompMult(V(a), V(mat2(5, 6, 7, 8)))", {5, 12, 21, 32}},
                 {"outerProduct(V(vec3(1, 2, 3)), V(vec2(4, 5)))[1]", {5, 10, 15}},
                 {"transpose(V(a))", {1, 3, 2, 4}},
                 {"transpose(V(mat2x3(1, 2, 3, 4, 5, 6)))[2]", {3, 6}},
                 {"vec3(determinant(V(a)), determinant(V(b)), determinant(V(c)))", {-2, 1, 16}},
                 {"inverse(V(a))", {-2, 1, 1.5F, -0.5F}},
                 {"inverse(V(b))[0]", {-24, 18, 5}},
                 {"inverse(V(b))[2]", {-5, 4, 1}},
                 {"inverse(V(c))[3]", {-0.5F, -1, -0.75F, 1}},
                 {"V(a) * V(mat2(5, 6, 7, 8))", {23, 34, 31, 46}},
                 {"V(a) * V(vec2(1, 10))", {31, 42}},
                 {"V(vec2(1, 10)) * V(a)", {21, 43}},
                 {"V(mat2x3(1, 2, 3, 4, 5, 6)) * V(vec2(1, 10))", {41, 52, 63}},
                 {"V(mat3x2(1, 2, 3, 4, 5, 6)) * V(mat2x3(1, 0, 0, 0, 1, 1))", {1, 2, 8, 10}},
                 {"-V(a) * V(2.0) + V(a) / V(0.25) - 1.0", {1, 3, 5, 7}},
                 {"mat3(V(a))[2] + mat3(V(a))[1]", {3, 4, 1}},
                 {"mat2(V(b))", {1, 2, 0, 1}},
                 {"mat2(V(3.0))", {3, 0, 0, 3}},
                 {"bvec2(V(a) == a, V(a) != a)", {1, 0}}},
                {.declarations = R"(
                  const mat2 a = mat2(1, 2, 3, 4);
                  const mat3 b = mat3(1, 2, 3, 0, 1, 4, 5, 6, 0);
                  const mat4 c = mat4(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1);)"});
}

TEST_F(BuiltinFunctions, Relations) {
  expect_values({{"lessThan(V(vec3(1, 2, 3)), vec3(2))", {1, 0, 0}},
                 {"lessThanEqual(V(vec3(1, 2, 3)), vec3(2))", {1, 1, 0}},
                 {"greaterThan(V(vec3(1, 2, 3)), vec3(2))", {0, 0, 1}},
                 {"greaterThanEqual(V(vec3(1, 2, 3)), vec3(2))", {0, 1, 1}},
                 {"equal(V(vec2(1, 2)), vec2(2))", {0, 1}},
                 {"notEqual(V(vec2(1, 2)), vec2(2))", {1, 0}},
                 {"lessThan(V(ivec3(-1, 2, 3)), ivec3(2))", {1, 0, 0}},
                 {"greaterThanEqual(V(ivec3(-1, 2, 3)), ivec3(2))", {0, 1, 1}},
                 {"lessThanEqual(V(uvec3(-1, 2, 1)), uvec3(2))", {0, 1, 1}},
                 {"greaterThan(V(uvec3(-1, 2, 1)), uvec3(2))", {1, 0, 0}},
                 {"equal(bvec2(V(ivec2(0, 5))), bvec2(true))", {0, 1}},
                 {"notEqual(V(ivec2(0, 5)), ivec2(5))", {1, 0}},
                 {"not(bvec2(V(vec2(0, 0.5))))", {1, 0}},
                 {"bvec2(any(bvec3(V(ivec3(0, 0, 1)))), any(bvec2(V(ivec2(0)))))", {1, 0}},
                 {"bvec2(all(bvec3(V(ivec3(1, 1, 0)))), all(bvec2(V(ivec2(1)))))", {0, 1}}});
}

TEST_F(BuiltinFunctions, Derivatives) {
  expect_values({{"dFdx(V(vec2(3, -1)) * p.x + 5.0 * p.y)", {3, -1}},
                 {"dFdy(V(3.0) * p.x - 5.0 * p.y)", {-5}},
                 {"fwidth(V(3.0) * p.x - 5.0 * p.y)", {8}},
                 {"dFdx(V(3.0))", {0}}},
                {.runs_in_vertex_stage = false});
}

TEST_F(BuiltinFunctions, NoiseIsZero) {
  expect_values({{"noise1(V(0.3))", {0}},
                 {"noise2(V(vec3(0.3)))", {0, 0}},
                 {"noise3(V(vec2(0.3)))", {0, 0, 0}},
                 {"noise4(V(vec4(0.3)))", {0, 0, 0, 0}}});
}

}  // namespace
}  // namespace twinpipe::test
