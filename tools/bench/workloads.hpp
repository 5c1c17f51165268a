#pragma once

#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::bench {

struct Workload {
  std::string_view name;
  std::string_view description;
  Size size;
  Scene (*make)(Size size);  ///< Its programs are in C++, with GLSL twins, or in GLSL alone.
};

std::span<const Workload> workloads();

/// What time_first_frame draws. Its program is in C++, so making the scene compiles nothing.
Workload first_thumbnail();

}  // namespace twinpipe::bench
