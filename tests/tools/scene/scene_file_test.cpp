#include "twinpipe/tools/scene/scene_file.hpp"

#include <cstring>

#include <gmock/gmock.h>

#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/tools/scene/player.hpp"

namespace twinpipe {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 green{0, 255, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};
constexpr Rgba8 white{255, 255, 255, 255};

/// Six lines; the square fills the viewport.
constexpr std::string_view preamble = R"(format = 1
size = [2, 2]
program = { flat.stock = "flat", textured.stock = "textured", colored.stock = "vertex_color" }
mesh.square.position = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
mesh.square.uv = [[0, 0], [1, 0], [1, 1], [0, 1]]
mesh.square.indices = [0, 1, 2, 0, 2, 3]
)";

std::string with_preamble(std::string_view rest) { return std::string(preamble) + std::string(rest); }

/// The draw's heading is line 8, and `keys` start on line 11.
std::string flat_draw(std::string_view keys) {
  return with_preamble("[[pass]]\n[[pass.draw]]\nprogram = 'flat'\nmesh = 'square'\n" + std::string(keys));
}

Scene parse(const std::string& text, const SceneOptions& options = {}) { return parse_scene(text, "a.toml", options); }

SceneDraw last_draw(const Scene& scene) { return std::get<SceneDraw>(scene.commands.back()); }

Image picture(const std::string& text) {
  Device device = reference_device();
  return render(device, parse(text));
}

TEST(SceneFile, DrawsTheManualsFirstExample) {
  const Image image = picture(R"(format = 1
size = [512, 512]

[program.flat]
stock = "flat"

[mesh.square]
position = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
indices = [0, 1, 2, 0, 2, 3]

[[pass]]
clear.color = [0.1, 0.1, 0.1, 1]

[[pass.draw]]
program = "flat"
mesh = "square"
uniforms.color = [1, 0.6, 0.1, 1]
)");
  EXPECT_EQ(std::ranges::count(image.pixels, Rgba8{255, 153, 26, 255}), 256 * 256);
  EXPECT_EQ(std::ranges::count(image.pixels, Rgba8{26, 26, 26, 255}), 3 * 256 * 256);
}

TEST(SceneFile, ReachesAllOfTheRenderState) {
  const SceneDraw draw = last_draw(parse(flat_draw(R"(topology = "triangle_fan"
clip = { origin = "upper_left", depth = "zero_to_one" }
raster = { cull = "front", front_face = "clockwise" }
depth = { compare = "greater", write = false, range = { near_depth = 0.25, far_depth = 0.75 } }
blend.color = { source = "dst_color", destination = "constant_alpha", equation = "subtract" }
blend.alpha = { source = "zero", destination = "one", equation = "max" }
blend.constant = [0, 0.5, 1, 0.25]
color_mask = { g = false, a = false }
viewport = [-1, 2, 3, 4]
scissor = [5, 6, 7, 8]
first = 1
count = 4)")));
  EXPECT_EQ(draw.state, (RenderState{Topology::triangle_fan,
                                     {ClipOrigin::upper_left, DepthMode::zero_to_one},
                                     {Cull::front, Winding::clockwise},
                                     {true, Compare::greater, false, {0.25F, 0.75F}},
                                     {true,
                                      {BlendFactor::dst_color, BlendFactor::constant_alpha, BlendEquation::subtract},
                                      {BlendFactor::zero, BlendFactor::one, BlendEquation::max},
                                      {0, 0.5F, 1, 0.25F}},
                                     {true, false, true, false}}));
  EXPECT_EQ(draw.viewport, (Rect{-1, 2, 3, 4}));
  EXPECT_EQ(draw.scissor, (Rect{5, 6, 7, 8}));
  EXPECT_EQ(std::pair(draw.first, draw.count), (std::pair<std::size_t, std::size_t>(1, 4)));
}

TEST(SceneFile, DefaultsToTheInitialStateAndTheRestOfTheMesh) {
  const SceneDraw draw = last_draw(parse(flat_draw("first = 2")));
  EXPECT_EQ(draw.state, RenderState{});
  EXPECT_EQ(draw.count, 4U);
}

TEST(SceneFile, ADrawOverridesItsPassesDefaultsKeyByKey) {
  const SceneDraw draw = last_draw(parse(with_preamble(R"([[pass]]
defaults = { program = "flat", mesh = "square", blend = "additive", raster = { cull = "back", front_face = "clockwise" } }
draw = [{ raster.cull = "front" }])")));
  EXPECT_EQ(draw.state, (RenderState{.raster = {Cull::front, Winding::clockwise}, .blend = additive_blending}));
}

TEST(SceneFile, PacksEachComponentType) {
  const Scene scene = parse(with_preamble(R"([mesh.dot]
usage = "stream_draw"
position = { values = [[-2, 258]], type = "int16", normalized = true }
color.constant = [0.5, 1]
indices = { values = [0, 0, 0], type = "uint8" }
[[pass]]
draw = [{ program = "colored", mesh = "dot" }])"));
  const SceneDraw draw = last_draw(scene);
  EXPECT_THAT(draw.attributes,
              ElementsAre(VertexAttribute{.type = ComponentType::int16, .components = 2, .normalized = true},
                          constant_attribute(0.5F, 1)));
  const SceneBuffer& positions = item_at(scene.buffers, draw.vertex_buffers.at(0));
  EXPECT_EQ(positions.bytes, copy_bytes(std::array<std::int16_t, 2>{-2, 258}));
  EXPECT_EQ(positions.usage, BufferUsage::stream_draw);
  const SceneIndices indices = draw.indices.value_or(SceneIndices{});
  EXPECT_EQ(indices.type, IndexType::uint8);
  EXPECT_EQ(item_at(scene.buffers, indices.buffer).bytes.size(), 3U);
}

TEST(SceneFile, UpdatesAMeshBetweenDraws) {
  EXPECT_THAT(picture(flat_draw(R"(uniforms.color = [1, 0, 0, 1]
[[pass.draw]]
program = "flat"
mesh = "square"
update.position = [[-1, 0], [1, 0]]
uniforms.color = [0, 1, 0, 1])"))
                  .pixels,
              ElementsAre(green, green, red, red));
}

std::string textured_draw(std::string_view definitions, std::string_view keys) {
  return with_preamble(std::string(definitions) + "\n[[pass]]\n[[pass.draw]]\nprogram = 'textured'\nmesh = 'square'\n" +
                       std::string(keys));
}

TEST(SceneFile, PutsATexturesFirstRowAtTZero) {
  const std::string pixels = "texture.t.pixels = [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1, 1]]]";
  EXPECT_THAT(picture(textured_draw(pixels, "uniforms.albedo = 't'")).pixels, ElementsAre(blue, white, red, green));
}

TEST(SceneFile, GeneratesACheckerAndReachesAllOfTheSampler) {
  const Scene scene = parse(textured_draw(
      "texture.t = { mipmaps = false, checker = { size = [4, 2], cells = [2, 2], colors = [[1, 0, 0], [0, 0, 1]] } }",
      R"([pass.draw.uniforms.albedo]
texture = "t"
sampler = { mag_filter = "nearest", wrap_s = "clamp_to_edge", wrap_t = "mirrored_repeat", lod_bias = 1, min_lod = 2, max_lod = 3 })"));
  EXPECT_THAT(scene.textures.at(0).image.pixels, ElementsAre(red, red, blue, blue, blue, blue, red, red));
  EXPECT_EQ(scene.textures.at(0).mipmaps, Mipmaps::none);
  EXPECT_EQ(last_draw(scene).textures.at(0).sampler,
            (Sampler{MinFilter::linear, Filter::nearest, Wrap::clamp_to_edge, Wrap::mirrored_repeat, 1, 2, 3}));
}

TEST(SceneFile, ASamplerWithNoTextureReadsWhite) { EXPECT_EQ(picture(textured_draw("", "")), Image({2, 2}, white)); }

TEST(SceneFile, SamplesWhatAnEarlierPassDrew) {
  const std::string off_screen = R"([target.t]
[[pass]]
target = "t"
clear.color = [0, 0, 1]
[[pass]]
target = "t"
clear = { color = [1, 1, 0], scissor = [0, 0, 1, 1], color_mask.g = false })";
  EXPECT_THAT(picture(textured_draw(off_screen, "uniforms.albedo = 't'")).pixels, ElementsAre(blue, blue, red, blue));
}

TEST(SceneFile, EveryFrameStartsAfresh) {
  Device device = reference_device();
  ScenePlayer player(device,
                     parse(flat_draw("blend = 'additive'\ndepth.test = true\nuniforms.color = [0.2, 0, 0, 1]")));
  player.play();
  player.play();
  EXPECT_EQ(device.read_color(player.target()), Image({2, 2}, {51, 0, 0, 255}));
}

TEST(SceneFile, AnotherSizeScalesAllButTargetsWithTheirOwn) {
  const Scene scene = parse(flat_draw(R"(viewport = [1, 0, 1, 2]
scissor = [0, 1, 2, 1]
[target]
follows = { depth = "none" }
fixed = { size = [3, 5], color = "none", depth = "depth16" }
picture = { depth = "depth32f" })"),
                            {.size = Size{20, 8}});
  EXPECT_EQ(last_draw(scene).viewport, (Rect{10, 0, 10, 8}));
  EXPECT_EQ(last_draw(scene).scissor, (Rect{0, 4, 20, 4}));
  const auto is = [](Size size, std::optional<Format> color, std::optional<Format> depth) {
    return testing::Field(&SceneTarget::desc, testing::FieldsAre(size, color, depth));
  };
  EXPECT_THAT(scene.targets, ElementsAre(is({20, 8}, Format::rgba8, Format::depth32f), is({20, 8}, Format::rgba8, {}),
                                         is({3, 5}, {}, Format::depth16)));
}

/// Where the matrix takes the point (1, 2, 3, 1).
std::array<float, 4> transformed(const std::string& matrix, const SceneOptions& options = {}) {
  const Scene scene = parse(flat_draw("uniforms.clip_from_model = " + matrix +
                                      "\n[transform]\ntwice = [{ scale = 2 }]\nfour = ['twice', 'twice']"),
                            options);
  const std::vector<UniformInfo>& uniforms = scene.programs.at(0).interface.uniforms;
  const std::size_t offset = std::ranges::find(uniforms, "clip_from_model", &UniformInfo::name)->offset;
  std::array<float, 16> m{};
  std::memcpy(m.data(), last_draw(scene).uniforms.data() + offset, sizeof m);
  std::array<float, 4> point{};
  for (std::size_t i = 0; i < 4; ++i) point[i] = m[i] + 2 * m[4 + i] + 3 * m[8 + i] + m[12 + i];
  return point;
}

auto is_at(float x, float y, float z, float w) { return Pointwise(FloatNear(1e-5F), std::array{x, y, z, w}); }

TEST(SceneFile, MatricesAreRowsOrProducts) {
  EXPECT_THAT(transformed("[[1, 0, 0, 10], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 2]]"), is_at(11, 3, 2, 2));
  EXPECT_THAT(transformed("[{ translate = [1, 0, 0] }, { scale = [2, 3, 4] }]"), is_at(3, 6, 12, 1));
  EXPECT_THAT(transformed("'four'"), is_at(4, 8, 12, 1));
  EXPECT_THAT(transformed("['twice', { translate = [1, 0, 0] }]"), is_at(4, 4, 6, 1));
  EXPECT_THAT(transformed("[{ look_at = { eye = [5, 0, 0] } }]"), is_at(-3, 2, -4, 1));
}

TEST(SceneFile, RotationsTurnWithTime) {
  const std::string matrix = "[{ rotate = { axis = [0, 0, 2], degrees = 90, degrees_per_second = 45 } }]";
  EXPECT_THAT(transformed(matrix), is_at(-2, 1, 3, 1));
  EXPECT_THAT(transformed(matrix, {.time = 2}), is_at(-1, -2, 3, 1));
  EXPECT_THAT(transformed(matrix, {.time = 8'000'002}), is_at(-1, -2, 3, 1));
}

TEST(SceneFile, ProjectionsTakeTheViewportsAspectRatio) {
  const SceneOptions wide{.size = Size{8, 4}};
  EXPECT_THAT(transformed("[{ perspective = { fov_y = 90, near = 1, far = 3 } }]", wide), is_at(0.5F, 2, -9, -3));
  EXPECT_THAT(transformed("[{ orthographic = { height = 4, near = 1, far = 3 } }]", wide), is_at(0.25F, 1, -5, 1));
  EXPECT_THAT(transformed("[{ orthographic = {} }]\nviewport = [0, 0, 1, 2]"), is_at(2, 2, -3, 1));
}

TEST(SceneFile, TakesWindowsLineEndsAndAByteOrderMark) {
  const std::string text = flat_draw("uniforms.color = [1, 0, 0, 1] # Röd\n");
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : text) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
  EXPECT_EQ(picture(windows), Image({2, 2}, red));
  EXPECT_EQ(last_draw(parse(windows)).origin, "a.toml:8");
}

TEST(SceneFile, EveryTruncationIsASceneOrAnErrorWithItsLine) {
  const std::string text = flat_draw("uniforms.clip_from_model = [{ scale = 2 }]\n");
  for (std::size_t length = 0; length < text.size(); ++length) {
    try {
      EXPECT_EQ(last_draw(parse(text.substr(0, length))).count, 6U);
    } catch (const FileError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("^a.toml:[1-9][0-9]?: "));
    }
  }
}

void expect_error(const std::string& text, int line, const std::string& message) {
  EXPECT_THAT([&] { picture(text); },
              ThrowsMessage<FileError>(AllOf(StartsWith("a.toml:" + std::to_string(line) + ": "), HasSubstr(message))))
      << text;
}

TEST(SceneFile, AMisspeltKeyOrNameGetsTheNearestRightOne) {
  expect_error("fromat = 1", 1, "did you mean 'format'?");
  expect_error(with_preamble("[textures.t]"), 7, "did you mean 'texture'?");
  expect_error("format = 1\n[program.p]\nstock = 'blin_phong'", 3, "did you mean 'blinn_phong'?");
  expect_error(with_preamble("mesh.square.indeces = [0]"), 7, "did you mean 'indices'?");
  expect_error(with_preamble("[[pass]]\nclear.colour = [0, 0, 0]"), 8, "did you mean 'color'?");
  expect_error(with_preamble("[[pass]]\ntarget = 'pictrue'"), 8, "did you mean 'picture'?");
  expect_error(with_preamble("[[pass]]\n[[pass.draw]]\nprogram = 'falt'"), 9, "did you mean 'flat'?");
  expect_error(with_preamble("[[pass]]\ndraw = [{ program = 'flat', mesh = 'sqare' }]"), 8, "did you mean 'square'?");
  expect_error(with_preamble("[[pass]]\ndefaults.blnd = 'alpha'\n[[pass.draw]]"), 8, "did you mean 'blend'?");
  expect_error(flat_draw("raster.cul = 'back'"), 11, "raster: unknown key 'cul'; did you mean 'cull'?");
  expect_error(flat_draw("raster.cull = 'bak'"), 11, "cull: unknown value 'bak'; did you mean 'back'?");
  expect_error(flat_draw("uniforms.colr = [0, 0, 0, 1]"), 11, "did you mean 'color'?");
  expect_error(flat_draw("uniforms.clip_from_model = [\n{ scael = 2 }]"), 12, "did you mean 'scale'?");
  expect_error(textured_draw("texture.wood.checker = {}", "uniforms.albedo = 'wod'"), 12, "did you mean 'wood'?");
  expect_error(flat_draw("[transform]\nunused = [{ rotat = {} }]"), 12, "did you mean 'rotate'?");
}

TEST(SceneFile, ABadFileSaysWhatIsExpected) {
  expect_error("", 1, "the file is empty");
  expect_error("size = [1, 1]", 1, "the key 'format' is missing");
  expect_error("format = 2\nnovelty = true", 1, "format: expected 1");
  expect_error("format = 1\nsize = [1,", 2, "not valid TOML");
  expect_error("format = 1\nsize = [0, 1]", 2, "size: expected a whole number from 1 to 16384, found 0");
  expect_error("format = 1\n[program]\nstock = 'flat'", 3, "belongs under [program.NAME]");
  expect_error(with_preamble(""), 1, "no [[pass]]");
  expect_error(with_preamble("[pass]"), 7, "double brackets");
  expect_error(with_preamble("[[pass]]\nclear.color = [255, 0, 0]"), 8, "from 0 to 1, found 255");
  expect_error(with_preamble("target.t.depth = 'rgba8'"), 7, "known: depth16, depth24, depth32f, none");
  expect_error(with_preamble("texture.t = { file = 'a.png', checker = {} }"), 7, "exactly one of");
  expect_error(with_preamble("texture.t.file = 'absent.png'"), 7, "absent.png");
  expect_error(with_preamble("texture.t.pixels = [[[0, 0, 0]],\n[]]"), 8, "expected a list of 1, found a list of 0");
}

TEST(SceneFile, ABadMeshOrDrawSaysWhatIsExpected) {
  expect_error(with_preamble("mesh.m.position = [[0, 0],\n[0, 0, 0]]"), 8, "expected a list of 2, found a list of 3");
  expect_error(with_preamble("mesh.m.position = { values = [[256]], type = 'uint8' }"), 7, "from 0 to 255, found 256");
  expect_error(with_preamble("mesh.m = { position = [[0]], indices = [1] }"), 7, "from 0 to 0, found 1");
  expect_error(with_preamble("mesh.m = { position = [[0]], uv = [[0], [1]] }"), 7, "2 vertices, but m.position has 1");
  expect_error(with_preamble("[[pass]]\ndraw = [{ program = 'colored', mesh = 'square' }]"), 8, "color.constant");
  expect_error(flat_draw("uniforms.color = 'red'"), 11, "expected a list of 4, found the string \"red\"");
  expect_error(flat_draw("uniforms.color = [1e39, 0, 0, 0]"), 11, "fits a 32-bit float");
  expect_error(flat_draw("uniforms.clip_from_model = [{ look_at = { eye = [0, 1, 0] } }]"), 11, "along 'up'");
  expect_error(flat_draw("uniforms.clip_from_model = [{ perspective.near = 0 }]"), 11, "0 < near < far");
  expect_error(flat_draw("[transform]\nloop = ['loop']"), 12, "unknown transform 'loop'");
}

TEST(SceneFile, WhatTheDeviceRefusesPointsAtTheDraw) { expect_error(flat_draw("count = 7"), 8, "out_of_range"); }

}  // namespace
}  // namespace twinpipe
