#include "twinpipe/tools/cli/backends.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include "twinpipe/backends/gl/gl_device.hpp"
#include "twinpipe/backends/reference/reference_device.hpp"

namespace twinpipe::cli {
namespace {

/// TBB's limit belongs to the process, so the program sets it and the library does not.
void allow_threads(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace

Device open_device(BackendKind backend, const CpuOptions& options) {
  if (backend == BackendKind::gl) return gl_device();
  if (backend == BackendKind::reference) return reference_device();
  if (options.threads > 0) allow_threads(options.threads);
  return cpu_device(options);
}

std::string device_summary(const Device& device) {
  const DeviceInfo info = device.info();
  const std::string detail = info.threads > 0 ? fmt::format("{} thread{}", info.threads, info.threads == 1 ? "" : "s")
                                              : std::string(hardware_or_software(info.hardware));
  return fmt::format("{}: {}, {}", info.backend, info.renderer, detail);
}

std::string_view hardware_or_software(bool hardware) { return hardware ? "hardware" : "software"; }

}  // namespace twinpipe::cli
