#include <gmock/gmock.h>

#include "twinpipe/shaders_cpp/stock.hpp"
#include "twinpipe/tests/support/devices.hpp"
#include "twinpipe/tests/support/pictures.hpp"
#include "twinpipe/tests/support/shaders.hpp"

/// Shaders as a user writes them: outside Twinpipe's namespace, and not listed for twinpipe_compile_shaders.
namespace {

namespace tp = twinpipe;

/// Draws a triangle over the screen from no buffer. Red counts the steps of a loop that each pixel leaves in its own
/// time.
struct Countdown {
  static constexpr std::string_view name = "countdown";

  struct Uniforms {
    bool halved = false;
    int start = 1;
    std::array<tp::Vec2f, 2> colors{tp::Vec2f(0, 0), tp::Vec2f(0.2F, 0.4F)};
    tp::Sampler2D blue{};
    TWINPIPE_MEMBERS(halved, start, colors, blue)
  };
  template <tp::Lane F>
  struct Attributes {};
  template <tp::Lane F>
  struct Varyings {
    F alpha;
    TWINPIPE_MEMBERS(alpha)
  };

  template <tp::Lane F>
  static tp::VertexOut<F, Varyings> vertex(const Uniforms& u, const Attributes<F>&, const tp::VertexBuiltins<F>& gl) {
    const F x = to_float(gl.vertex_id % 2) * 4 - 1, y = to_float(gl.vertex_id / 2) * 4 - 1;
    return {vec4(x, y, 0, 1), {texture_lod(u.blue, vec2(x, y), 0)[2]}};
  }

  template <tp::Lane F>
  static tp::FragmentOut<F> fragment(const Uniforms& u, const Varyings<F>& in, const tp::FragmentBuiltins<F>& gl) {
    F steps = u.start;
    for (tp::Int<F> left = to_int(gl.frag_coord.x()); any(left > 0); left = left >> 1)
      steps = select(left > 0, steps + 1, steps);
    return {vec4(steps * (u.halved ? 5 : 10) / 255, u.colors[1], in.alpha)};
  }
};

std::vector<tp::Rgba8> draw_countdown(tp::Device& device) {
  const tp::Target target = device.make_target({.size = {5, 1}});
  const tp::Texture texture = device.make_texture(tp::Image({1, 1}, {0, 0, 77, 0}));
  device.render({.target = target}, [&](tp::Pass& pass) {
    pass.draw(device.make_pipeline<Countdown>(),
              {.uniforms = {.halved = true, .start = 2, .blue = {texture}}, .count = 3});
  });
  return device.read_color(target).pixels;
}

TEST(UserShader, RunsOnEveryCpuDeviceWithNoBuildStep) {
  std::vector<tp::Device> devices = tp::test::every_cpu_device();
  devices.push_back(tp::test::open_device("reference"));
  const std::vector<tp::Rgba8> expected{
      {10, 51, 102, 77}, {15, 51, 102, 77}, {20, 51, 102, 77}, {20, 51, 102, 77}, {25, 51, 102, 77}};
  for (tp::Device& device : devices) EXPECT_EQ(draw_countdown(device), expected) << tp::test::label(device);
}

TEST(UserShader, GlSaysThatItHasNoTwin) {
  tp::Device gl = tp::test::open_device("gl");
  EXPECT_THAT([&] { draw_countdown(gl); },
              testing::ThrowsMessage<tp::UnsupportedError>(testing::HasSubstr("countdown")));
}

TEST(UserShader, IsDescribedByItsStructs) {
  const tp::ProgramInterface interface = tp::program_desc<Countdown>().interface;
  ASSERT_EQ(interface.uniforms.size(), 3);
  EXPECT_EQ(interface.uniforms[0].type, tp::UniformType::bool1);
  EXPECT_EQ(interface.uniforms[2].name, "colors");
  EXPECT_EQ(interface.uniforms[2].type, tp::UniformType::vec2);
  EXPECT_EQ(interface.uniforms[2].count, 2);
  EXPECT_EQ(interface.uniforms[2].offset, 8);
  EXPECT_EQ(interface.default_uniforms.size(), 24);
  EXPECT_EQ(interface.samplers.at(0).name, "blue");
  EXPECT_EQ(interface.varying_components(), 1);
  EXPECT_TRUE(interface.uses_fragment_builtins);
  EXPECT_FALSE(interface.may_discard);
}

struct Forgetful {
  tp::Mat4f listed;
  std::array<float, 2> also_listed;
  tp::Vec3f forgotten;
  TWINPIPE_MEMBERS(listed, also_listed)
};

TEST(UserShader, AMemberThatIsNotListedIsNoticed) {
  EXPECT_EQ(Forgetful::member_names, "listed, also_listed");
  EXPECT_FALSE(tp::lists_every_member<Forgetful>());
  EXPECT_TRUE(tp::lists_every_member<Countdown::Uniforms>());
}

TEST(UserShader, HasCodeForEachInstructionSetOnceListed) {
  const auto has_code = [](const tp::ProgramDesc& program, tp::Isa isa) {
    return program.simd[static_cast<std::size_t>(isa)].fragment != nullptr;
  };
  for (const tp::Isa isa : tp::supported_isas()) {
    EXPECT_EQ(has_code(tp::program_desc<Countdown>(), isa), isa == tp::Isa::baseline);
    EXPECT_TRUE(has_code(tp::program_desc<tp::test::Cutout>(), isa));
    for (const std::string_view name : tp::stock_program_names())
      EXPECT_TRUE(has_code(tp::stock_program(name), isa)) << name;
  }
}

}  // namespace
