#pragma once

#include "twinpipe/backends/cpu/cpu_device.hpp"

namespace twinpipe::cli {

enum class BackendKind { cpu, reference, gl };

constexpr auto enum_rows(BackendKind) {
  using enum BackendKind;
  return std::to_array<EnumRow<BackendKind>>({{cpu, "cpu"}, {reference, "reference"}, {gl, "gl"}});
}

/// Only `cpu` uses the options. It gets the threads that they ask for, even if there are fewer cores.
Device open_device(BackendKind backend, const CpuOptions& options = {});

/// Such as "cpu: avx2, 8 threads", or "gl: " and the driver.
std::string device_summary(const Device& device);

std::string_view hardware_or_software(bool hardware);

}  // namespace twinpipe::cli
