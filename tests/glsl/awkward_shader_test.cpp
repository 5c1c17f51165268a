#include <fmt/format.h>

#include "executors.hpp"
#include "twinpipe/pipeline/ir/code.hpp"

/// Valid shaders that lean on the compiler's limits and on corners of the language.
namespace twinpipe::test {
namespace {

using Awkward = Glsl;

std::string repeated(int count, const std::string& pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

TEST_F(Awkward, ALoopThatIsEndlessOnlyOutsideTheTriangleIsNoError) {
  // The triangle ends at x = 3. In that column's quads, the pixels beyond it have a negative x to double.
  const GlslSource source = with_fragment(R"(void main() {
    float x = 3.0 - gl_FragCoord.x;
    while (x < 4.0) x *= 2.0;
    color = vec4(x * 10.0 / 255.0, 0, 0, 0);
  })");
  expect_picture(source, [](int x, int) { return rgba(std::array{50, 60, 40, 0}.at(x)); },
                 {.vertices = {0.5F, -9, 0, 1, 0.5F, 9, 0, 1, -9, 0, 0, 1}});
}

TEST_F(Awkward, DepthRangeIsTheDraws) {
  const ProgramDesc program = glsl_program(
      with_fragment("void main() { color = vec4(gl_DepthRange.near, gl_DepthRange.far, -gl_DepthRange.diff, 1); }"));
  EXPECT_TRUE(program.interface.uniforms.empty());
  for (Executor& executor : executors) {
    Device& device = executor.device;
    const Target target = device.make_target({.size = {1, 1}});
    const UntypedPipeline pipeline =
        device.make_pipeline(device.make_program(program), {.depth = {.range = {0.8F, 0.2F}}});
    device.render({.target = target}, [&](Pass& pass) {
      pass.draw(pipeline,
                {.vertices = device.make_buffer(Drawing().vertices), .uniforms = uniforms_for(pipeline.program, {})});
    });
    EXPECT_EQ(device.read_color(target).at(0, 0), rgba(204, 51, 153, 255)) << executor.name;
  }
}

TEST_F(Awkward, AWebGlGlobalMayBeInitialisedFromAUniform) {
  expect_picture_on_cpu(
      {plain_vertex_shader(""),
       "precision highp float; uniform float u; float v = u + 0.2; void main() { gl_FragColor = vec4(v); }"},
      everywhere(rgba(51, 51, 51, 51)));
}

TEST(LargeShaders, ASumOfManyTermsDoesNotOverflowTheStack) {
  const ProgramDesc program = glsl_program(
      with_fragment("void main() { float x = gl_FragCoord.x; color = vec4(x" + repeated(30'000, "+x") + "); }"));
  EXPECT_GT(program.compiled_glsl->fragment.code.size(), 30'000);
}

TEST(LargeShaders, ThousandsOfConditionalsFitTheBudget) {
  EXPECT_NO_THROW(glsl_program(with_fragment("uniform int u; void main() { int x = int(gl_FragCoord.x);" +
                                             repeated(3200, "x = x == {} ? x + u : x - u;") + "color = vec4(x); }")));
}

TEST(LargeShaders, EarlyReturnsCostInProportionToTheirNumber) {
  const auto escapes = [](int returns) {
    const ProgramDesc program = glsl_program(
        with_fragment("float f(int i, float x) {" + repeated(returns, "if (i == {0}) return x * {0}.5;") +
                      "return x; } void main() { color = vec4(f(int(gl_FragCoord.x), gl_FragCoord.y)); }"));
    std::size_t total = 0;
    for (const auto& values : program.compiled_glsl->fragment.escaping) total += values.size();
    return total;
  };
  EXPECT_LT(escapes(400), 5 * escapes(100));
}

}  // namespace
}  // namespace twinpipe::test
