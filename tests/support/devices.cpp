#include "twinpipe/tests/support/devices.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include "twinpipe/backends/gl/gl_device.hpp"
#include "twinpipe/backends/reference/reference_device.hpp"

namespace twinpipe::test {

Device open_device(const std::string& backend) {
  if (backend == "gl") return gl_device();
  return backend == "cpu" ? cpu_device() : reference_device();
}

std::vector<Device> every_cpu_device() {
  // Without this, TBB starts no more threads than there are cores.
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 7);
  std::vector<Device> devices;
  for (const Isa isa : supported_isas()) {
    for (const int threads : {1, 2, 7}) {
      devices.push_back(cpu_device({.threads = threads, .isa = isa}));
      EXPECT_EQ(devices.back().info().threads, threads);
    }
  }
  return devices;
}

std::string label(const Device& device) {
  return fmt::format("{}, {} threads", device.info().renderer, device.info().threads);
}

}  // namespace twinpipe::test
