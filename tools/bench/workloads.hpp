#pragma once

#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::bench {

struct Workload {
  std::string_view name;
  std::string_view description;
  Size size;
  Scene (*make)(Size size);
};

std::span<const Workload> workloads();

}  // namespace twinpipe::bench
