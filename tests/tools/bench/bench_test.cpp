#include "twinpipe/tests/support/devices.hpp"
#include "twinpipe/tests/support/pictures.hpp"
#include "twinpipe/tools/bench/timing.hpp"
#include "twinpipe/tools/bench/workloads.hpp"
#include "twinpipe/tools/judge/comparison.hpp"
#include "twinpipe/tools/scene/player.hpp"

namespace twinpipe::test {
namespace {

class Workloads : public ::testing::TestWithParam<bench::Workload> {};

INSTANTIATE_TEST_SUITE_P(, Workloads, ::testing::ValuesIn(bench::workloads().begin(), bench::workloads().end()),
                         [](const auto& workload) { return std::string(workload.param.name); });

/// A ratio of times means something only if both backends draw the same picture.
TEST_P(Workloads, GiveOnePictureOnEveryBackend) {
  const Scene scene = GetParam().make({480, 270});
  Device reference = open_device("reference"), cpu = open_device("cpu"), gl = open_device("gl");
  const Image picture = render(reference, scene);
  EXPECT_LT(std::ranges::count(picture.pixels, picture.at(0, 0)), picture.size.area() * 3 / 4);
  EXPECT_TRUE(is_identical({picture, {}}, {render(cpu, scene), {}}));
  EXPECT_EQ(compare(expect_scene(cpu, scene), render(gl, scene)).reasons, std::vector<std::string>{});
}

TEST(Timing, EachDeviceGetsFramesEvenWithNoTime) {
  Device first = open_device("cpu"), second = open_device("reference");
  const auto timings = bench::time_side_by_side(Scene({8, 8}), std::array{&first, &second}, {});
  ASSERT_EQ(timings.size(), 2);
  EXPECT_EQ(timings[0].frames, 5);
  EXPECT_EQ(timings[1].frames, 5);
}

TEST(Timing, GeometricMean) { EXPECT_DOUBLE_EQ(bench::geometric_mean(std::array{1.0, 2.0, 32.0}), 4); }

}  // namespace
}  // namespace twinpipe::test
