#include <gtest/gtest.h>

#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/shaders_cpp/flat.hpp"

namespace twinpipe {
namespace {

TEST(CpuAlone, DrawsAClippedTriangle) {
  Device device = cpu_device();
  const Target target = device.make_target({.size = {4, 4}});
  const Buffer corners = device.make_buffer(std::vector<float>{-1, -1, 0, 1e6F, -1, 0, -1, 9, -2});
  device.render({.target = target},
                [&](Pass& pass) { pass.draw(device.make_pipeline<Flat>(), {.vertices = corners}); });
  EXPECT_EQ(device.read_color(target), Image({4, 4}, {255, 255, 255, 255}));
}

}  // namespace
}  // namespace twinpipe
