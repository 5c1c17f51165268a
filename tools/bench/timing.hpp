#pragma once

#include <chrono>

#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::bench {

using Seconds = std::chrono::duration<double>;

struct Timing {
  Seconds frame{};  ///< The median.
  std::size_t frames = 0;
};

/// Times the scene on each device. A frame is all its commands, and reading its picture back into the caller's memory.
/// Uploads and a first frame are not timed. The devices take turns, so that what else the machine does hits them alike,
/// until each has had about `budget`.
std::vector<Timing> time_side_by_side(const Scene& scene, std::span<Device* const> devices, Seconds budget);

double geometric_mean(std::span<const double> values);

}  // namespace twinpipe::bench
