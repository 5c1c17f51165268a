#include <bit>

#include "gl_fixture.hpp"

namespace twinpipe {
namespace {

using testing::Each;
using testing::ElementsAre;

struct GlProgram : GlTest {
  auto making(const ProgramDesc& desc) {
    return [this, desc] { device.make_program(desc); };
  }
};

ProgramDesc with_sources(const std::function<void(GlslSource&)>& change) {
  ProgramDesc desc = glsl_program();
  if (desc.glsl) change(*desc.glsl);
  return desc;
}

TEST_F(GlProgram, SetsUniformsOfEveryType) {
  ProgramDesc desc = glsl_program(
      "uniform float f; uniform vec2 v2; uniform vec3 v3[2]; uniform vec4 v4; uniform mat2 m2; uniform mat3 m3;"
      "uniform mat4 m4; uniform int i; uniform bool b;",
      "vec4(f + v2.y + v3[1].z, v4.w + m2[0][1], m3[1][2] + m4[3][0], b ? i : 0) / 255.0");
  using enum UniformType;
  add_uniform(desc, "unused", float1);  // Holds 0, and each later component its own index.
  add_uniform(desc, "f", float1);       // 1
  add_uniform(desc, "v2", vec2);        // 2 to 3
  add_uniform(desc, "v3", vec3, 2);     // 4 to 9
  add_uniform(desc, "v4", vec4);        // 10 to 13
  add_uniform(desc, "m2", mat2);        // 14 to 17
  add_uniform(desc, "m3", mat3);        // 18 to 26
  add_uniform(desc, "m4", mat4);        // 27 to 42
  add_uniform(desc, "i", int1);
  add_uniform(desc, "b", bool1);
  for (int i = 0; i <= 42; ++i) canvas.uniforms.push_back(static_cast<float>(i));
  canvas.uniforms.push_back(std::bit_cast<float>(77));
  canvas.uniforms.push_back(std::bit_cast<float>(1));
  canvas.draw.program = device.make_program(desc);
  EXPECT_THAT(canvas.submit_and_read(), Each(Rgba8{1 + 3 + 9, 13 + 15, 23 + 39, 77}));
}

TEST_F(GlProgram, EachProgramGetsTheUniformsOfEachDraw) {
  // The initialiser shows a backend that takes zeros for already sent.
  ProgramDesc desc = glsl_program("uniform float level = 1.0;", "vec4(1, level, level, 1)");
  add_uniform(desc, "level", UniformType::float1);
  const std::array programs{device.make_program(desc), device.make_program(desc)};
  const std::array<float, 4> levels{0, 1, 1, 0};
  for (int i = 0; i < 4; ++i) {
    canvas.draw.program = programs[i % 2];
    canvas.draw.scissor = {i % 2, 1 - i / 2, 1, 1};
    canvas.uniforms = {levels[i]};
    canvas.submit();
  }
  EXPECT_THAT(canvas.pixels(), ElementsAre(red, white, white, red));
}

TEST_F(GlProgram, FindsSamplersByName) {
  ProgramDesc desc = glsl_program("uniform sampler2D a, b;", "texture(a, v.xy) - texture(b, v.xy).gbrg");
  desc.interface.samplers = {{"b"}, {"unused"}, {"a"}};
  for (const Rgba8 color : {blue, green, white}) {
    canvas.textures.push_back({device.make_texture(Image({1, 1}, color)), nearest_sampler});
  }
  canvas.draw.program = device.make_program(desc);
  EXPECT_THAT(canvas.submit_and_read(), Each(Rgba8{255, 0, 255, 255}));
}

TEST_F(GlProgram, SaysThatThereIsNoTwin) {
  ProgramDesc desc = glsl_program();
  desc.glsl.reset();
  EXPECT_THAT(making(desc), throws_saying<UnsupportedError>("'probe'", "no GLSL twin"));
}

TEST_F(GlProgram, GivesTheDriversLogForACompileErrorAndGoesOn) {
  EXPECT_THAT(making(glsl_program("", "misspelt")), throws_saying<Error>("'probe'", "fragment shader", "misspelt"));
  EXPECT_THAT(making(with_sources([](GlslSource& glsl) { glsl.vertex += "?"; })),
              throws_saying<Error>("'probe'", "vertex shader"));
  EXPECT_THAT(canvas.submit_and_read(), Each(red));
}

TEST_F(GlProgram, GivesTheDriversLogForALinkError) {
  EXPECT_THAT(making(glsl_program("vec4 bodiless();", "bodiless()")),
              throws_saying<Error>("'probe'", "do not link", "bodiless"));
}

TEST_F(GlProgram, RefusesATwinThatReadsWhatTheInterfaceLacks) {
  EXPECT_THAT(making(glsl_program("uniform vec4 tint;", "tint")), throws_saying<ValidationError>("uniform 'tint'"));
  EXPECT_THAT(making(glsl_program("uniform sampler2D image;", "texture(image, v.xy)")),
              throws_saying<ValidationError>("sampler 'image'"));
  ProgramDesc desc = glsl_program();
  desc.interface.attributes.pop_back();
  EXPECT_THAT(making(desc), throws_saying<ValidationError>("attribute 'value'"));
  EXPECT_THAT(canvas.submit_and_read(), Each(red));
}

TEST_F(GlProgram, RefusesATwinThatDisagreesWithTheInterface) {
  ProgramDesc desc = glsl_program("uniform vec4 tint;", "tint");
  add_uniform(desc, "tint", UniformType::vec3);
  EXPECT_THAT(making(desc), throws_saying<ValidationError>("'tint'", "vec3"));
  EXPECT_THAT(making(with_sources([](GlslSource& glsl) {
                glsl.vertex.insert(glsl.vertex.find("in vec4 value"), "layout(location = 5) ");
              })),
              throws_saying<ValidationError>("'value' at location 5"));
}

}  // namespace
}  // namespace twinpipe
