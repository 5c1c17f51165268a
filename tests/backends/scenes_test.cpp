#include "scenes.hpp"

#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/tests/support/devices.hpp"
#include "twinpipe/tests/support/pictures.hpp"

namespace twinpipe::test {
namespace {

class Scenes : public ::testing::TestWithParam<TestScene> {
 protected:
  static Frame frame_on(Device& device) { return read_frame(device, GetParam().draw(device)); }

  Provenance provenance;
  Device reference = reference_device(&provenance);
  const Frame expected = frame_on(reference);
};

INSTANTIATE_TEST_SUITE_P(, Scenes, ::testing::ValuesIn(test_scenes()),
                         [](const auto& scene) { return scene.param.name; });

TEST_P(Scenes, CpuGivesTheReferencesBytes) {
  for (Device& device : every_cpu_device()) EXPECT_TRUE(is_identical(expected, frame_on(device))) << label(device);
}

TEST_P(Scenes, GlAgreesAwayFromEdges) {
  Device gl = open_device("gl");
  const Frame actual = frame_on(gl);
  EXPECT_TRUE(agrees_away_from_edges(expected.color, actual.color, provenance, GetParam().gl_bound))
      << gl.info().renderer;
  for (int y = 0; y < expected.depth.size.height; ++y) {
    for (int x = 0; x < expected.depth.size.width; ++x) {
      if (provenance.is_edge(x, y)) continue;
      ASSERT_NEAR(actual.depth.at(x, y), expected.depth.at(x, y), 0x1p-10) << "pixel " << x << "," << y;
    }
  }
}

/// CTest also runs this on emulated processors that lack AVX, or AVX-512.
TEST(SameBytes, OnThisProcessorsBestInstructionSet) {
  Device reference = reference_device(), cpu = cpu_device();
  for (const TestScene& scene : test_scenes()) {
    EXPECT_TRUE(is_identical(read_frame(reference, scene.draw(reference)), read_frame(cpu, scene.draw(cpu))))
        << scene.name;
  }
}

}  // namespace
}  // namespace twinpipe::test
