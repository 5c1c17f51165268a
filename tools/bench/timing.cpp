#include "twinpipe/tools/bench/timing.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "twinpipe/tools/scene/player.hpp"

namespace twinpipe::bench {
namespace {

class Contender {
 public:
  Contender(Device& device, const Scene& scene)
      : device_(device), player_(device, scene), pixels_(scene.size().area()) {
    draw_frame();
  }

  void take_turn(Seconds length) {
    Seconds spent{};
    do {
      const auto start = std::chrono::steady_clock::now();
      draw_frame();
      spent += frames_.emplace_back(std::chrono::steady_clock::now() - start);
    } while (spent < length);
  }

  Timing result() {
    std::ranges::sort(frames_);
    return {frames_[frames_.size() / 2], frames_.size()};
  }

 private:
  void draw_frame() {
    player_.play();
    device_.submit(ReadPixels{player_.target().color, std::as_writable_bytes(std::span(pixels_))});
  }

  Device& device_;
  ScenePlayer player_;
  std::vector<Rgba8> pixels_;
  std::vector<Seconds> frames_;
};

}  // namespace

std::vector<Timing> time_side_by_side(const Scene& scene, std::span<Device* const> devices, Seconds budget) {
  constexpr int turns = 5;
  std::deque<Contender> contenders;
  for (Device* device : devices) contenders.emplace_back(*device, scene);
  for (int turn = 0; turn < turns; ++turn) {
    for (Contender& contender : contenders) contender.take_turn(budget / turns);
  }
  std::vector<Timing> timings(contenders.size());
  std::ranges::transform(contenders, timings.begin(), &Contender::result);
  return timings;
}

double geometric_mean(std::span<const double> values) {
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

}  // namespace twinpipe::bench
