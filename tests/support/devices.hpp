#pragma once

#include <gtest/gtest.h>

#include "twinpipe/backends/cpu/cpu_device.hpp"

namespace twinpipe::test {

/// "reference", "cpu" or "gl".
Device open_device(const std::string& backend);

/// `cpu` with 1, 2 and 7 threads, on each instruction set that the processor has.
std::vector<Device> every_cpu_device();

/// Such as "Twinpipe cpu (avx2), 7 threads".
std::string label(const Device& device);

/// For tests that run once on each backend in the suite's list.
class OnBackend : public ::testing::TestWithParam<std::string> {
 protected:
  Device device = open_device(GetParam());
};

inline auto all_backends() { return ::testing::Values("reference", "cpu", "gl"); }
inline auto cpu_backends() { return ::testing::Values("reference", "cpu"); }
inline std::string backend_name(const ::testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace twinpipe::test
