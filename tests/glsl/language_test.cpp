#include "expressions.hpp"

namespace twinpipe::test {
namespace {

using Language = GlslExpressions;

Rgba8 pixel_position(int x, int y) { return rgba(x, y, 0, 255); }

TEST_F(Language, EveryVersionWithFragColor) {
  for (const std::string version : {"", "#version 100\n", "#version 110\n", "#version 120\n", "#version 130\n"}) {
    const char* const precision = version == "#version 100\n" ? "precision mediump float;\n" : "";
    expect_picture({.vertex = version + R"(
                      attribute vec4 position;
                      varying vec2 place;
                      void main() { gl_Position = position; place = position.xy * 2.0 + 2.0; })",
                    .fragment = version + precision + R"(
                      varying vec2 place;
                      void main() { gl_FragColor = vec4(floor(place) / 255.0, 0.0, 1.0); })"},
                   pixel_position);
  }
}

TEST_F(Language, EveryVersionWithDeclaredOutputs) {
  for (const std::string number : {"130", "140", "150", "150 core", "300 es", "310 es", "330 core", "400", "450"}) {
    const std::string version = "#version " + number + "\n";
    expect_picture({.vertex = plain_vertex_shader(version), .fragment = version + R"(
                      precision highp float;
                      out lowp vec4 color;
                      void main() { mediump vec2 place = floor(gl_FragCoord.xy); color = vec4(place / 255.0, 0, 1); })"},
                   pixel_position);
  }
}

TEST_F(Language, OldSourcesWithoutAVersion) {
  expect_picture({.vertex = plain_vertex_shader(""), .fragment = "void main() { gl_FragData[0] = vec4(0.2); }"},
                 everywhere(rgba(51, 51, 51, 51)));
  // As WebGL has them.
  expect_picture({.vertex = plain_vertex_shader(""),
                  .fragment = "precision mediump float;\nvoid main() { lowp float a = 0.2; gl_FragColor = vec4(a); }"},
                 everywhere(rgba(51, 51, 51, 51)));
}

TEST_F(Language, DerivativesAsAnExtensionOfEs100) {
  expect_picture({.vertex = plain_vertex_shader("#version 100\n"), .fragment = R"(#version 100
                    #extension GL_OES_standard_derivatives : enable
                    precision highp float;
                    void main() { gl_FragColor = vec4(dFdx(gl_FragCoord.x * 3.0) / 255.0, 0, 0, 0); })"},
                 everywhere(rgba(3)));
}

TEST_F(Language, OperatorsAndConversions) {
  expect_values({{"V(ivec3(7, -7, 7)) / V(ivec3(2, 2, -2))", {3, -3, -3}},
                 {"V(ivec2(7, 9)) % V(4)", {3, 1}},
                 {"uvec2(V(0xFFFFFFFFu) / V(0x10000000u), V(0xFFFFFFFFu) % V(10u))", {15, 5}},
                 {"ivec4(V(12) & 10, V(12) | 10, V(12) ^ 10, ~V(12))", {8, 14, 6, -13}},
                 {"ivec3(V(3) << 2, V(-8) >> 1, V(0x80000000u) >> 28)", {12, -4, 8}},
                 {"V(0x10001) * V(0x10001) - 0x20000", {1}},
                 {"ivec2(V(vec2(-2.75, 2.75)))", {-2, 2}},
                 {"uint(V(3e9)) >> 24", {178}},
                 {"V(3) + V(0.5)", {3.5F}},
                 {"bvec3(V(1) > 0 ^^ V(2) > 0, V(vec2(1, 2)) == vec2(1, 3), V(ivec2(1, 2)) != ivec2(1, 3))", {0, 0, 1}},
                 {"V(vec4(1, 2, 3, 4)).wzyx.gba", {3, 2, 1}},
                 {"V(vec4(1, 2, 3, 4))[V(2)]", {3}},
                 {"(V(1), V(2))", {2}}});
}

TEST_F(Language, StructsAndArrays) {
  expect_values({{"table[V(2)] + float(table.length())", {10}},
                 {"make(V(1)).inner[V(1)].v", {11, 12}},
                 {"bvec2(make(V(1)) == make(1), make(V(1)) == make(2))", {1, 0}},
                 {"written(V(1), V(0))", {1, 2, 9, 4}},
                 {"doubled(float[2](V(3.0), 4.0))[V(1)]", {8}},
                 {"sieve(V(100))", {25}}},
                {.declarations = R"(
                  const float table[] = float[](3, 5, 7);
                  struct Inner { bool b; vec2 v; };
                  struct Outer { int i; Inner inner[2]; };
                  Outer make(int i) { return Outer(i, Inner[2](Inner(true, vec2(0)), Inner(false, vec2(10, 11) + i))); }
                  mat2 written(int column, int row) { mat2 m = mat2(1, 2, 3, 4); m[column][row] = 9.0; return m; }
                  float[2] doubled(float a[2]) { a[0] *= 2.0; a[1] *= 2.0; return a; }
                  int sieve(int end) {
                    bool crossed[100];
                    for (int i = 0; i < end; ++i) crossed[i] = false;
                    int primes = 0;
                    for (int i = 2; i < end; ++i) {
                      if (crossed[i]) continue;
                      ++primes;
                      for (int j = i * i; j < end; j += i) crossed[j] = true;
                    }
                    return primes;
                  })"});
}

TEST_F(Language, FunctionsCopyInAndOut) {
  expect_values({{"swapped(V(vec3(1, 2, 3)))", {3, 2, 1}}, {"aliased(V(1))", {1, 2}}, {"skipped(V(0))", {10}}},
                {.declarations = R"(
                  void swap(inout vec2 v) { v = v.yx; }
                  vec3 swapped(vec3 v) { swap(v.xz); return v; }
                  int counter;
                  int keep(int copy) { ++counter; return copy; }
                  ivec2 aliased(int i) { counter = i; int kept = keep(counter); return ivec2(kept, counter); }
                  bool add(inout int sum, int amount) { sum += amount; return true; }
                  int skipped(int sum) {
                    bool unused = sum > 0 && add(sum, 1);
                    unused = sum > 0 || add(sum, 10);
                    unused = sum > 0 ? false : add(sum, 100);
                    return sum;
                  })"});
}

TEST_F(Language, EachInvocationHasItsOwnGlobals) {
  expect_picture(with_fragment(R"(
    int total = 5;
    void add(int amount) { total += amount; }
    void main() {
      for (int i = 0; i < int(gl_FragCoord.x); ++i) add(int(gl_FragCoord.y));
      color = vec4(total, 0, 0, 0) / 255.0;
    })"),
                 [](int x, int y) { return rgba(5 + x * y); }, {.size = {15, 15}});
}

TEST_F(Language, LoopsDiverge) {
  constexpr std::array collatz_steps{0, 1, 7, 2, 5, 8, 16, 3};
  expect_picture(with_fragment(R"(
    int root(int n) { for (int i = 0;; ++i) if (i * i > n) return i - 1; }
    void main() {
      int steps = 0, odd = 0, i = 0;
      for (int n = int(gl_FragCoord.x) + 1; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
      do { if (i % 2 == 0) continue; ++odd; } while (++i <= int(gl_FragCoord.y));
      color = vec4(steps, odd, root(int(gl_FragCoord.x)), 0) / 255.0;
    })"),
                 [&](int x, int y) { return rgba(collatz_steps.at(x), (y + 1) / 2, x >= 4 ? 2 : std::min(x, 1)); },
                 {.size = {8, 5}});
}

TEST_F(Language, SwitchFallsThrough) {
  expect_picture(with_fragment(R"(
    void main() {
      int sum = 0;
      switch (int(gl_FragCoord.x)) {
        case 0: sum += 1;
        case 1: sum += 2; break;
        default: sum += 4;
        case 2: sum += 8; if (gl_FragCoord.x < 3.0) break;
        case 4: case 5: sum += 16;
      }
      color = vec4(sum, 0, 0, 0) / 255.0;
    })"),
                 [](int x, int) { return rgba(std::array{3, 2, 8, 28, 16, 16}.at(x)); }, {.size = {6, 2}});
}

// Not on `gl`: Mesa 22 repeats the outer switch.
TEST_F(Language, ContinueLeavesNestedSwitches) {
  expect_picture_on_cpu(with_fragment(R"(
    void main() {
      int sum = 0;
      for (int i = 0; i < int(gl_FragCoord.x); ++i) {
        switch (i & 1) {
          case 0: sum += 1; switch (i) { case 2: continue; } sum += 10;
        }
        sum += 50;
      }
      color = vec4(sum, 0, 0, 0) / 255.0;
    })"),
                        [](int x, int) { return rgba(std::array{0, 61, 111, 112, 162}.at(x)); }, {.size = {5, 2}});
}

TEST_F(Language, ReturnKeepsTheOutputAndDiscardDropsIt) {
  expect_picture(with_fragment(R"(
    void cut() { if (gl_FragCoord.y < 1.0) discard; }
    void main() {
      color = vec4(0.2);
      if (gl_FragCoord.x < 1.0) return;
      cut();
      color.r = 1.0;
    })"),
                 [](int x, int y) { return x > 0 && y == 0 ? Rgba8() : rgba(x == 0 ? 51 : 255, 51, 51, 51); });
}

TEST_F(Language, ADiscardedNeighbourStillServesDerivatives) {
  expect_picture_on_cpu(with_fragment(R"(
    void main() {
      if (gl_FragCoord.x < 1.0) discard;
      color = vec4(dFdx(gl_FragCoord.x * 7.0), 0, 0, 0) / 255.0;
    })"),
                        [](int x, int) { return rgba(x == 0 ? 0 : 7); });
}

TEST_F(Language, ADerivativeReadsAnInactiveNeighbourAsItself) {
  expect_picture_on_cpu(with_fragment(R"(
    void main() {
      float value = gl_FragCoord.x * 7.0 + gl_FragCoord.y * 3.0;
      color = vec4(0);
      if (gl_FragCoord.x > 1.0) color.rg = vec2(dFdx(value), dFdy(value)) / 255.0;
    })"),
                        [](int x, int) { return rgba(x < 2 ? 0 : 7, x < 1 ? 0 : 3); });
}

TEST_F(Language, UndefinedArithmeticHasFixedResults) {
  expect_values_on_cpu({{"ivec2(V(7) / V(0), V(7) % V(0))", {-1, 7}},
                        {"V(1) << V(33)", {2}},
                        {"ivec2(V(vec2(3e9, -3e9))) >> 24", {127, -128}},
                        {"int(V(0.0) / V(0.0))", {0}},
                        {"floatBitsToUint(-sqrt(V(-1.0))) >> 22", {0x1FF}},
                        {"unset()", {0, 0}}},
                       {.declarations = "vec2 unset() { vec2 v; return v; }"});
}

}  // namespace
}  // namespace twinpipe::test
