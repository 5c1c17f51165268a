#include "expressions.hpp"

namespace twinpipe::test {
namespace {

using TextureLookups = GlslExpressions;

/// `which` names a texel by its x, y and level. `uv` lies in texel (9, 5) of level 0, (4, 2) of 1 and (2, 1) of 2.
constexpr const char* declarations = R"(
  uniform highp sampler2D image;
  const vec2 texel = 1.0 / vec2(16, 8), uv = vec2(9.5, 5.5) * texel;
  const vec2 dx = vec2(texel.x, 0), dy = vec2(0, texel.y);
  vec3 which(vec4 color) { return floor(color.rgb * 25.5 + 0.5); })";

TEST_F(TextureLookups, WithAGivenLevelInEitherStage) {
  expect_values({{"which(textureLod(image, V(uv), V(0.0)))", {9, 5, 0}},
                 {"which(textureLod(image, V(uv), V(2.0)))", {2, 1, 2}},
                 {"which(textureLodOffset(image, V(uv), V(1.0), ivec2(-3, 1)))", {1, 3, 1}},
                 {"which(textureLodOffset(image, V(uv), V(0.0), ivec2(7, -8)))", {0, 5, 0}},
                 {"which(textureProjLod(image, V(vec3(uv, 1) * 3.0), V(1.0)))", {4, 2, 1}},
                 {"which(textureProjLodOffset(image, V(vec4(uv * 2.0, 9, 2)), V(1.0), ivec2(1, 0)))", {5, 2, 1}},
                 {"which(textureGrad(image, V(uv), V(dx * 4.0), V(dy)))", {2, 1, 2}},
                 {"which(textureGrad(image, V(uv), V(dx), V(dy * 2.0)))", {4, 2, 1}},
                 {"which(textureGradOffset(image, V(uv), V(dx * 2.0), V(dy), ivec2(2, -1)))", {6, 1, 1}},
                 {"which(textureProjGrad(image, V(vec3(uv, 1) * 4.0), V(dx * 2.0), V(dy)))", {4, 2, 1}},
                 {"which(textureProjGradOffset(image, V(vec4(uv, 0, 1) * 4.0), V(dx), V(dy), ivec2(1)))", {10, 6, 0}},
                 {"which(texelFetch(image, V(ivec2(15, 7)), V(0)))", {15, 7, 0}},
                 {"which(texelFetch(image, V(ivec2(3, 1)), V(2)))", {3, 1, 2}},
                 {"which(texelFetchOffset(image, V(ivec2(3, 1)), V(1), ivec2(2, -1)))", {5, 0, 1}},
                 {"ivec4(textureSize(image, V(0)), textureSize(image, V(4)))", {16, 8, 1, 1}},
                 // Nothing varies here, and a vertex shader reads level 0.
                 {"which(texture(image, V(uv)))", {9, 5, 0}},
                 {"which(textureOffset(image, V(uv), ivec2(-1, 2)))", {8, 7, 0}},
                 {"which(textureProj(image, V(vec3(uv, 1) * 2.0)))", {9, 5, 0}}},
                {.declarations = declarations});
}

TEST_F(TextureLookups, WithDerivatives) {
  expect_values({{"which(texture(image, V(uv) + p * texel))", {9, 5, 0}},
                 {"which(texture(image, V(uv) + p * texel * 4.0))", {2, 1, 2}},
                 {"which(texture(image, V(uv) + p * texel, V(1.0)))", {4, 2, 1}},
                 {"which(textureOffset(image, V(uv) + p * texel * 2.0, ivec2(1, -2)))", {5, 0, 1}},
                 {"which(textureOffset(image, V(uv) + p * texel * 4.0, ivec2(1, -2), V(-1.0)))", {5, 0, 1}},
                 {"which(textureProj(image, vec3(V(uv) + p * texel * 2.0, 1) * 8.0))", {4, 2, 1}},
                 {"which(textureProj(image, vec4(V(uv) + p * texel, 5, 1) * 8.0, V(2.0)))", {2, 1, 2}},
                 {"which(textureProjOffset(image, vec3(V(uv) + p * texel, 1) * 8.0, ivec2(3, 1)))", {12, 6, 0}},
                 {"which(textureProjOffset(image, vec3(V(uv) + p * texel, 1), ivec2(3, 1), V(1.0)))", {7, 3, 1}}},
                {.version = "#version 300 es\n", .declarations = declarations, .runs_in_vertex_stage = false});
}

TEST_F(TextureLookups, FilterButFetchesDoNot) {
  expect_values({{"textureLod(image, V(uv + 0.5 * texel), 0.0).rg * 25.5", {9.5F, 5.5F}},
                 {"which(texelFetch(image, V(ivec2(9, 5)), 0))", {9, 5, 0}}},
                {.declarations = declarations, .sampler = trilinear_sampler});
}

TEST_F(TextureLookups, OutsideTheTextureFetchZero) {
  expect_values_on_cpu({{"texelFetch(image, V(ivec2(16, 1)), 0).rgb", {0, 0, 0}},
                        {"texelFetch(image, V(ivec2(3, -2000000000)), 0).rgb", {0, 0, 0}},
                        {"texelFetch(image, V(ivec2(0)), V(99)).rgb", {0, 0, 0}},
                        {"texelFetch(image, V(ivec2(1)), V(-1)).rgb", {0, 0, 0}}},
                       {.declarations = declarations});
}

TEST_F(TextureLookups, ThroughArraysStructsAndParameters) {
  expect_values({{"number(images[1]) - number(images[0])", {1}},
                 {"number(material.image) - number(images[0])", {2}},
                 {"number(material) - number(images[0])", {2}}},
                {.declarations = R"(
                  struct Material { float scale; sampler2D image; };
                  uniform sampler2D images[2];
                  uniform Material material;
                  float number(sampler2D image) { return textureLod(image, vec2(0), 0.0).a * 25.5; }
                  float number(Material m) { return number(m.image) * m.scale; })",
                 .uniforms = {{"material.scale", 1}}});
}

TEST_F(TextureLookups, ByTheirOldNames) {
  for (const std::string version : {"#version 100\n", "#version 120\n"}) {
    const std::string head = version + "#ifdef GL_ES\nprecision highp float;\n#endif\n";
    expect_picture({.vertex = head + R"(
                      attribute vec4 position;
                      uniform sampler2D image;
                      varying vec2 found;
                      void main() {
                        gl_Position = position;
                        found = vec2(texture2DLod(image, vec2(0.6), 1.0).r, texture2DProjLod(image, vec3(1.2, 0, 2), 2.0).r);
                      })",
                    .fragment = head + R"(
                      uniform sampler2D image;
                      varying vec2 found;
                      void main() {
                        vec2 uv = gl_FragCoord.xy / vec2(16, 8);
                        gl_FragColor = vec4(found, texture2D(image, uv).r, texture2DProj(image, vec3(uv, 1) * 3.0, 1.0).g);
                      })"},
                   [](int x, int y) { return rgba(40, 20, 10 * x, 10 * (y / 2)); });
  }
}

}  // namespace
}  // namespace twinpipe::test
