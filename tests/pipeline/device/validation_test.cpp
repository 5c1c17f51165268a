#include <gmock/gmock.h>

#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/shaders_cpp/textured.hpp"
#include "twinpipe/tests/support/devices.hpp"
#include "twinpipe/tests/support/pictures.hpp"

namespace twinpipe::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// A valid draw of a white triangle over the whole target, for each test to spoil.
class Validation : public OnBackend {
 protected:
  Validation() {
    device.on_warning([&](const Warning& warning) { warnings.push_back(warning.message); });
  }

  void draw() {
    device.render({.target = target}, [&](Pass& pass) { pass.draw(pipeline, desc); });
  }

  static void expect_refusal(Mistake mistake, const std::string& detail, const std::function<void()>& call) {
    try {
      call();
      ADD_FAILURE() << "not refused: " << detail;
    } catch (const ValidationError& error) {
      EXPECT_EQ(error.mistake(), mistake);
      EXPECT_THAT(error.what(), StartsWith(std::string(name_of(mistake)) + ": " + detail));
      EXPECT_THAT(error.what(), HasSubstr("; allowed"));
    }
  }
  void expect_refused_draw(Mistake mistake, const std::string& detail) {
    expect_refusal(mistake, detail, [&] { draw(); });
  }

  Rgba8 drawn_color() {
    draw();
    return device.read_color(target).at(1, 1);
  }

  const Image white{{4, 4}, {255, 255, 255, 255}};
  Target target = device.make_target({.size = {4, 4}});
  Pipeline<Textured> pipeline = device.make_pipeline<Textured>();
  DrawDesc<Textured::Uniforms> desc{
      .vertices = device.make_buffer(std::vector<float>{-1, -1, 0, 0, 0, 3, -1, 0, 0, 0, -1, 3, 0, 0, 0}),
      .uniforms = {.albedo = {device.make_texture(white)}}};
  std::vector<std::string> warnings;
};

INSTANTIATE_TEST_SUITE_P(, Validation, all_backends(), backend_name);

TEST_P(Validation, TheDefaultsDrawWithNoWarning) {
  EXPECT_EQ(drawn_color(), (Rgba8{255, 255, 255, 255}));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_P(Validation, InvalidEnum) {
  pipeline.state.raster.cull = std::bit_cast<Cull>(9);
  expect_refused_draw(Mistake::invalid_enum, "raster.cull is 9; allowed: none, front, back, front_and_back");
  pipeline.state = {};
  desc.uniforms.albedo.sampler.wrap_t = std::bit_cast<Wrap>(-1);
  expect_refused_draw(Mistake::invalid_enum, "sampler 'albedo'.wrap_t is -1");
}

TEST_P(Validation, InvalidValue) {
  expect_refusal(Mistake::invalid_value, "clear.depth is 2",
                 [&] { device.render({.target = target, .clear_depth = 2}); });
  expect_refusal(Mistake::invalid_value, "depth.range.far_depth is nan",
                 [&] { device.make_pipeline<Textured>({.depth = {.range = {0, std::nanf("")}}}); });
  desc.viewport = Rect{-20000, 0, 4, 4};
  expect_refused_draw(Mistake::invalid_value, "viewport.x is -20000");
  desc.viewport.reset();
  pipeline = device.make_pipeline<Textured>({}, {{"position", constant_attribute()}, {"uv", constant_attribute()}});
  expect_refused_draw(Mistake::invalid_value, "count is not given");
}

TEST_P(Validation, InvalidSize) {
  expect_refusal(Mistake::invalid_size, "target.size is 16385x1; allowed: 1 to 16384",
                 [&] { device.make_target({.size = {16385, 1}}); });
  expect_refusal(Mistake::invalid_size, "texture.size is 0x3", [&] { device.make_texture({.size = {0, 3}}); });
  expect_refusal(Mistake::invalid_size, "buffer.size is 4294967296",
                 [&] { device.make_buffer({.size = std::size_t{1} << 32}); });
  expect_refusal(Mistake::invalid_size, "image.size is 2x2",
                 [&] { device.update_texture(target.color, Image({2, 2})); });
  desc.scissor = Rect{0, 0, -1, 4};
  expect_refused_draw(Mistake::invalid_size, "scissor is -1x4");
}

TEST_P(Validation, MissingResource) {
  expect_refusal(Mistake::missing_resource, "target has no attachment", [&] { device.render({}); });
  expect_refusal(Mistake::missing_resource, "target.depth is empty", [&] { device.read_depth(target); });
  desc.vertices = {};
  expect_refused_draw(Mistake::missing_resource, "attribute 'position'.buffer is 0");
  pipeline = {};
  expect_refused_draw(Mistake::missing_resource, "program is empty");
}

TEST_P(Validation, ForeignResource) {
  desc.vertices = reference_device().make_buffer({.size = 60});
  expect_refused_draw(Mistake::foreign_resource, "attribute 'position'.buffer belongs to another device");
}

TEST_P(Validation, WrongFormat) {
  expect_refusal(Mistake::wrong_format, "target.depth has format rgba8; allowed: depth16, depth24, depth32f",
                 [&] { device.make_target({.size = {4, 4}, .depth = Format::rgba8}); });
  desc.uniforms.albedo.texture = device.make_texture({.size = {4, 4}, .format = Format::depth16});
  expect_refused_draw(Mistake::wrong_format, "sampler 'albedo'.texture has format depth16");
}

TEST_P(Validation, MismatchedAttachments) {
  target.depth = device.make_texture({.size = {4, 5}, .format = Format::depth24});
  expect_refused_draw(Mistake::mismatched_attachments, "target.depth is 4x5; allowed: 4x4");
}

TEST_P(Validation, OutOfRange) {
  expect_refusal(Mistake::out_of_range, "buffer update takes 8 bytes from 56 on",
                 [&] { device.update_buffer(desc.vertices[0], std::array{1, 2}, 56); });
  expect_refusal(Mistake::out_of_range, "level is 1",
                 [&] { device.submit(UpdateTexture{.texture = target.color, .level = 1}); });
  expect_refusal(Mistake::out_of_range, "region.width is 3",
                 [&] { device.submit(UpdateTexture{.texture = target.color, .region = {2, 0, 3, 1}}); });
  desc.count = 6;
  expect_refused_draw(Mistake::out_of_range, "draw takes 6 vertices from 0 on; allowed: within the 3 there are");
  desc.indices = device.make_indices(std::array<std::uint16_t, 6>{});
  desc.first = ~std::size_t{0};
  expect_refused_draw(Mistake::out_of_range, "draw takes 6 indices");
}

TEST_P(Validation, WrongDataSize) {
  std::array<std::byte, 63> too_small{};
  expect_refusal(Mistake::wrong_data_size, "destination has size 63; allowed: exactly 64",
                 [&] { device.submit(ReadPixels{target.color, too_small}); });
  expect_refusal(Mistake::wrong_data_size, "uniforms has size 0; allowed: exactly 80", [&] {
    device.render({.target = target},
                  [&](Pass& pass) { pass.draw(UntypedPipeline(pipeline), {.vertices = desc.vertices}); });
  });
}

TEST_P(Validation, InvalidLayoutAndUnknownName) {
  expect_refusal(Mistake::invalid_layout, "the layout lacks attribute 'uv'",
                 [&] { device.make_pipeline<Textured>({}, {{"position", {}}}); });
  expect_refusal(Mistake::invalid_layout, "attribute 'uv'.components is 5",
                 [&] { device.make_pipeline<Textured>({}, {{"position", {}}, {"uv", {.components = 5}}}); });
  expect_refusal(Mistake::unknown_name, "the layout names 'st'; allowed for program 'textured': position, uv",
                 [&] { device.make_pipeline<Textured>({}, {{"st", {}}}); });
}

TEST_P(Validation, InvalidProgram) {
  ProgramDesc program = program_desc<Textured>();
  program.interface.varyings.resize(17, {"v", 4});
  expect_refusal(Mistake::invalid_program, "program 'textured'.varying_components is 66",
                 [&] { device.make_program(program); });
}

TEST_P(Validation, AttributesThatShareALocationAndVaryingsOutOfOrder) {
  ProgramDesc program = program_desc<Textured>();
  program.interface.varyings = {{"id", 1, Interpolation::flat}, {"uv", 2}};
  expect_refusal(Mistake::invalid_program, "varying 'uv' follows 'id'", [&] { device.make_program(program); });
  program.interface.attributes[1].location = 0;
  expect_refusal(Mistake::invalid_program, "attribute 'uv'.location is 0, as is that of 'position'",
                 [&] { device.make_program(program); });
}

TEST_P(Validation, ATextureWithoutItsMipmapsIsBlackAndWarnsOnce) {
  desc.uniforms.albedo.texture = device.make_texture(white, Mipmaps::none);
  draw();
  EXPECT_EQ(drawn_color(), (Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(warnings,
              ElementsAre(StartsWith("incomplete_texture: sampler 'albedo' of program 'textured' has min_filter")));
  desc.uniforms.albedo.sampler = bilinear_sampler;
  EXPECT_EQ(drawn_color(), (Rgba8{255, 255, 255, 255}));
}

TEST_P(Validation, NoTextureIsBlackAndWarns) {
  desc.uniforms.albedo = {};
  EXPECT_EQ(drawn_color(), (Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("has no texture")));
}

TEST_P(Validation, AFeedbackLoopIsBlackAndWarns) {
  draw();
  desc.uniforms.albedo = {target.color, nearest_sampler};
  EXPECT_EQ(drawn_color(), (Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(warnings, ElementsAre(StartsWith("feedback_loop")));
}

}  // namespace
}  // namespace twinpipe::test
