#include <cfenv>
#include <future>

#include "gl_fixture.hpp"
#include "twinpipe/backends/gl/egl_drivers.hpp"
#include "twinpipe/backends/gl/egl_library.hpp"

namespace twinpipe {
namespace {

using testing::Each;
using testing::ElementsAre;

using GlContext = GlTest;

TEST_F(GlContext, DevicesInterleaveOnOneThread) {
  Device other_device = gl_device();
  Canvas other(other_device);
  other.attributes[1] = constant_color(green);
  for (int x = 0; x < 2; ++x) {
    canvas.draw.scissor = {x, 0, 1, 1};
    other.draw.scissor = {x, 1, 1, 1};
    canvas.submit();
    other.submit();
    device.finish();
  }
  EXPECT_THAT(canvas.pixels(), ElementsAre(transparent, transparent, red, red));
  EXPECT_THAT(other.pixels(), ElementsAre(green, green, transparent, transparent));
}

TEST_F(GlContext, ADeviceMovesBetweenThreadsWithWorkUnderWay) {
  const auto draw_column = [&](int x, Rgba8 color) {
    canvas.draw.scissor = {x, 0, 1, 2};
    canvas.attributes[1] = constant_color(color);
    canvas.submit();
    device.make_texture({.size = {1, 1}});  // Hands the draw to the driver, with no flush.
  };
  draw_column(0, green);
  std::async(std::launch::async, draw_column, 1, blue).get();
  EXPECT_THAT(canvas.pixels(), ElementsAre(green, blue, green, blue));
}

TEST(GlContexts, DevicesRunOnSeveralThreadsAtOnce) {
  const auto render = [](Rgba8 color) {
    Device device = gl_device();
    Canvas canvas(device);
    for (int frame = 0; frame < 20; ++frame) {
      color.a = static_cast<std::uint8_t>(frame);
      canvas.attributes[1] = constant_color(color);
      EXPECT_THAT(canvas.submit_and_read(), Each(color));
    }
  };
  std::vector<std::future<void>> threads;
  for (const Rgba8 color : {red, green, blue, white}) threads.push_back(std::async(std::launch::async, render, color));
  for (std::future<void>& thread : threads) thread.get();
}

TEST(GlContexts, AFenceAndResourcesOutliveTheirDevice) {
  Target target;
  const Fence fence = [&] {
    Device device = gl_device();
    target = device.make_target({.size = {2, 2}});
    return device.fence();
  }();
  fence.wait();
  EXPECT_TRUE(fence.signaled());
}

TEST_F(GlContext, TheCallersOwnContextStaysCurrent) {
  const gl::EglLibrary& egl = gl::EglLibrary::instance();
  EXPECT_EQ(egl.get_current_context(), EGL_NO_CONTEXT);

  const gl::StartedDrivers started = gl::start_egl_drivers();
  const gl::CurrentContext current(*started.contexts.at(0));
  EGLContext own = egl.get_current_context();
  EXPECT_THAT(canvas.submit_and_read(), Each(red));
  EXPECT_EQ(egl.get_current_context(), own);
}

TEST_F(GlContext, TheCallersRoundingModeIsNeitherUsedNorChanged) {
  std::fesetround(FE_UPWARD);
  device.submit(Clear{.target = canvas.draw.target, .color = Color{0.25F / 255, 0, 0, 0}});
  const std::vector<Rgba8> pixels = canvas.pixels();
  const volatile float tiny = 1e-20F;
  const volatile float sum = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(pixels, Each(transparent));
  EXPECT_GT(sum, 1);
}

}  // namespace
}  // namespace twinpipe
