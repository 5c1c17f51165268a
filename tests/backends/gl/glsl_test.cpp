#include <numeric>

#include <fmt/format.h>

#include "gl_fixture.hpp"
#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/pipeline/device/uniforms.hpp"
#include "twinpipe/pipeline/glsl/glsl_program.hpp"

namespace twinpipe {
namespace {

using testing::ElementsAre;

constexpr const char* plain_vertex = "#version 330\nin vec4 position; void main() { gl_Position = position; }";

/// What `glsl_program` describes must draw alike on a driver and on the CPU.
class GlslOn : public testing::TestWithParam<std::string> {
 protected:
  UntypedPipeline pipeline_of(const std::string& vertex, const std::string& fragment, VertexLayout layout = {}) {
    layout.emplace("position", VertexAttribute{.components = 2});
    return device.make_pipeline(device.make_program(glsl_program({vertex, fragment})), {}, layout);
  }

  /// `bytes` is an expression for the colour, from 0 to 255.
  UntypedPipeline showing(std::string_view declarations, std::string_view bytes) {
    return pipeline_of(plain_vertex,
                       fmt::format("#version 330\n{}\nout vec4 color; void main() {{ color = vec4({}) / 255.0; }}",
                                   declarations, bytes));
  }

  /// Draws the next pixel of a row, and does not wait for it.
  void draw(const UntypedPipeline& pipeline, const std::vector<UniformSetting>& settings = {}) {
    device.render({.target = target}, [&](Pass& pass) {
      pass.draw(pipeline, {.vertices = corners,
                           .uniforms = uniforms_for(pipeline.program, settings),
                           .scissor = Rect{pixels_drawn++, 0, 1, 1}});
    });
  }

  std::vector<Rgba8> row() {
    std::vector<Rgba8> pixels = device.read_color(target).pixels;
    pixels.resize(std::exchange(pixels_drawn, 0));
    return pixels;
  }

  TextureBinding texture_of(Rgba8 color) { return {device.make_texture(Image({1, 1}, color))}; }

  Device device = GetParam() == "gl" ? gl_device() : reference_device();
  Target target = device.make_target({.size = {16, 1}});
  Buffer corners = device.make_buffer(covering_corners);
  int pixels_drawn = 0;
};

INSTANTIATE_TEST_SUITE_P(, GlslOn, testing::Values("gl", "reference"), [](const auto& test) { return test.param; });

/// An expression that is 1 if the array `u` of this type holds `numbers`, and else 0.
std::string holds(const UniformTypeRow& type, std::span<const int> numbers) {
  const std::size_t half = numbers.size() / 2;
  return fmt::format("u[0] == {0}({1}) && u[1] == {0}({2})", type.name, fmt::join(numbers.first(half), ", "),
                     fmt::join(numbers.last(half), ", "));
}

TEST_P(GlslOn, EveryUniformTypeLooseAndInBlocks) {
  for (const UniformTypeRow& type : enum_table<UniformType>) {
    std::vector<int> numbers(2 * type.bytes() / 4);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (const char* form : {"uniform {} u[2];", "layout(std140) uniform B {{ float before; {} u[2]; }};",
                             "layout(row_major) uniform B {{ vec3 before; {} u[2]; }};"}) {
      const UntypedPipeline pipeline = showing(fmt::format(fmt::runtime(form), type.name), holds(type, numbers));
      draw(pipeline, {{"u", numbers}});
      draw(pipeline);
      EXPECT_THAT(row(), ElementsAre(Rgba8{1, 1, 1, 1}, transparent)) << type.name << " in " << form;
    }
  }
}

TEST_P(GlslOn, StructsArraysAndInitialValues) {
  const UntypedPipeline pipeline = showing(
      "struct Light { vec2 place; int steps[3]; }; uniform Light lights[2]; uniform int which;"
      "uniform float weights[4] = float[](10, 20, 30, 40); uniform mat3 unused;",
      "lights[which].place.y, lights[1].steps[2], weights[0], weights[1]");
  draw(pipeline, {{"which", 1}, {"lights[1].place", {1, 2}}, {"lights[1].steps[2]", 3}, {"weights[1]", {4, 5}}});
  draw(pipeline, {{"lights[0].place", {6, 7}}});
  EXPECT_THAT(row(), ElementsAre(Rgba8{2, 3, 10, 4}, Rgba8{7, 0, 10, 20}));
}

TEST_P(GlslOn, SamplersInArraysAndStructs) {
  const UntypedPipeline pipeline = showing(
      "struct Layer { float gain; sampler2D image; }; uniform Layer layers[2];"
      "uniform sampler2D unused, maps[3], lone[1];\n#define AT(s) texture(s, vec2(0)).r * 255.0",
      "AT(maps[0]), AT(maps[2]), AT(layers[1].image) * layers[1].gain, AT(lone[0])");
  device.on_warning([](const Warning&) {});
  draw(pipeline, {{"maps", std::array{texture_of({1}), texture_of({2}), texture_of({3})}},
                  {"layers[0].image", texture_of({4})},
                  {"layers[1].image", texture_of({5})},
                  {"layers[1].gain", 2},
                  {"lone", texture_of({6})}});
  EXPECT_THAT(row(), ElementsAre(Rgba8{1, 3, 10, 6}));
}

TEST_P(GlslOn, NamedBlocksAndArraysOfThem) {
  const UntypedPipeline pipeline = showing(
      "struct Part { bool on; vec3 size; }; uniform Model { Part parts[2]; } model;"
      "layout(std140) uniform Light { float unused; vec2 place; } lights[3]; layout(std140) uniform Idle { int idle; "
      "};",
      "lights[0].place.x, lights[2].place.y, model.parts[1].size.z, model.parts[1].on");
  draw(pipeline, {{"Light[0].place", {1, 2}},
                  {"Light[1].place", {3, 4}},
                  {"Light[2].place", {5, 6}},
                  {"Model.parts[1].size", {7, 8, 9}},
                  {"Model.parts[1].on", true}});
  EXPECT_THAT(row(), ElementsAre(Rgba8{1, 6, 9, 1}));
}

TEST_P(GlslOn, EachDrawKeepsItsBlocksWhileProgramsComeAndGo) {
  const UntypedPipeline first = showing("uniform B { float a, b, c; };", "a, b, c, 1");
  draw(first, {{"a", 1}, {"c", 2}});
  draw(first, {{"a", 1}, {"b", 3}, {"c", 2}});
  draw(showing("uniform B { vec4 d; };", "d"), {{"d", {4, 5, 6, 7}}});
  draw(first, {{"a", 1}, {"b", 3}, {"c", 2}});
  const UntypedPipeline second = showing("uniform B { vec4 d; };", "d");
  draw(second, {{"d", {4, 3, 2, 1}}});
  draw(first, {{"b", 3}});
  EXPECT_THAT(row(), ElementsAre(Rgba8{1, 0, 2, 1}, Rgba8{1, 3, 2, 1}, Rgba8{4, 5, 6, 7}, Rgba8{1, 3, 2, 1},
                                 Rgba8{4, 3, 2, 1}, Rgba8{0, 3, 0, 1}));
}

TEST_P(GlslOn, ABlockThatBothStagesRead) {
  const std::string block = "#version 330\nuniform B { vec4 shift; vec4 tint; };";
  const UntypedPipeline pipeline =
      pipeline_of(block + "in vec4 position; void main() { gl_Position = position + shift; }",
                  block + "out vec4 color; void main() { color = tint; }");
  draw(pipeline, {{"tint", {1, 0, 0, 1}}});
  draw(pipeline, {{"tint", {1, 1, 1, 1}}, {"shift", {9, 0, 0, 0}}});
  draw(pipeline, {{"tint", {0, 0, 1, 1}}});
  EXPECT_THAT(row(), ElementsAre(red, transparent, blue));
}

TEST_P(GlslOn, AttributesWithGapsMatricesAndArrays) {
  draw(pipeline_of(R"(#version 330
                      in mat2x3 frame;
                      layout(location = 9) in vec4 position;
                      in vec4 unused;
                      in float steps[2];
                      layout(location = 2) in float placed;
                      out vec4 v;
                      void main() { v = vec4(frame[0].x, frame[1].z, steps[0] * steps[1], placed); gl_Position = position; })",
                   "#version 330\nin vec4 v; out vec4 color; void main() { color = v / 255.0; }",
                   {{"frame[0]", constant_attribute(1, 2, 3)},
                    {"frame[1]", constant_attribute(4, 5, 6)},
                    {"steps[0]", constant_attribute(7)},
                    {"steps[1]", constant_attribute(8)},
                    {at_location(2), constant_attribute(9)}}));
  draw(showing("", "1, 2, 3, 4"));
  EXPECT_THAT(row(), ElementsAre(Rgba8{1, 6, 56, 9}, Rgba8{1, 2, 3, 4}));
}

TEST_P(GlslOn, ARefusedUniformLeavesTheDrawsBuffersAlive) {
  const UntypedPipeline pipeline = showing("", "255");
  const Buffer indices = device.make_buffer(std::array<std::uint8_t, 3>{0, 1, 2});
  const auto draw_with = [&](const std::vector<UniformSetting>& settings) {
    device.render({.target = target}, [&](Pass& pass) {
      pass.draw(pipeline, {.vertices = corners,
                           .indices = {indices, IndexType::uint8},
                           .uniforms = uniforms_for(pipeline.program, settings)});
    });
  };
  EXPECT_THROW(draw_with({{"misspelt", 1}}), ValidationError);
  draw_with({});
  EXPECT_THAT(device.read_color(target).pixels, testing::Each(white));
}

TEST_P(GlslOn, OldVersions) {
  const std::string vertex =
      "attribute vec4 position, tint; varying vec4 v; void main() { v = tint; gl_Position = position; }";
  for (const std::string head : {"", "#version 110\n", "#version 120\n", "#version 130\n",
                                 "#version 150 compatibility\n", "#version 100\nprecision mediump float;"}) {
    for (const char* output : {"gl_FragColor", "gl_FragData[0]"}) {
      const std::string fragment =
          fmt::format("{}varying vec4 v; uniform sampler2D image; void main() {{ {} = v * texture2D(image, v.xy); }}",
                      head, output);
      draw(pipeline_of(head + vertex, fragment, {{"tint", constant_attribute(1, 1, 0, 1)}}),
           {{"image", texture_of({0, 255, 255, 255})}});
      EXPECT_THAT(row(), ElementsAre(green)) << fragment;
    }
  }
}

TEST_P(GlslOn, NewVersions) {
  for (const std::string head : {"#version 140\n", "#version 300 es\nprecision highp float;", "#version 460 core\n"}) {
    draw(pipeline_of(head + "in vec4 position; void main() { gl_Position = position; }",
                     head + "uniform B { vec4 tint; }; out vec4 color; void main() { color = tint; }"),
         {{"tint", {0, 0, 1, 1}}});
    EXPECT_THAT(row(), ElementsAre(blue)) << head;
  }
}

TEST_P(GlslOn, TheOutputAtLocation0OrElseTheFirstIsDrawn) {
  for (const std::string outputs :
       {"out vec4 drawn; out vec4 other[2];", "/* out vec4 other; */ out vec4 drawn, other[2];",
        "struct S { int other; }; out vec4 drawn, other[2];", "out vec4 other[2]; layout(location = 0) out vec4 drawn;",
        "layout(location = 1) out vec4 other[2]; layout(location = 0) out vec4 drawn;"}) {
    draw(pipeline_of(plain_vertex,
                     "#version 330\n" + outputs + "void main() { other[0] = other[1] = vec4(0.5); drawn = vec4(1); }"));
    EXPECT_THAT(row(), ElementsAre(white)) << outputs;
  }
}

}  // namespace
}  // namespace twinpipe
