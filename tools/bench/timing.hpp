#pragma once

#include <chrono>

#include "twinpipe/tools/scene/glsl_twin.hpp"

namespace twinpipe::bench {

using Seconds = std::chrono::duration<double>;

struct Timing {
  Seconds frame{};  ///< The median.
  std::size_t frames = 0;
};

/// Times the scene on each device. A frame is all its commands, and reading its picture back into the caller's memory.
/// Uploads are not timed, nor are each device's first frames: three or more, for at least `warm_up`, in which it
/// compiles its shaders. Then the devices take turns, so that what else the machine does hits them alike, until each
/// has had about `budget`.
std::vector<Timing> time_side_by_side(const Scene& scene, std::span<Device* const> devices, Seconds warm_up,
                                      Seconds budget);

/// From the first upload until the picture is in the caller's memory. With ShaderLanguage::glsl, that includes
/// compiling the scene's GLSL twins for the CPU. The result means something only as the first work of a process.
Seconds time_first_frame(Device& device, Scene scene, ShaderLanguage language);

/// There must be at least one.
Timing median_of(std::vector<Seconds> frames);

double geometric_mean(std::span<const double> values);

}  // namespace twinpipe::bench
