#pragma once

#include "twinpipe/pipeline/device/device.hpp"

namespace twinpipe {

struct CpuOptions {
  /// 0 means one for each core that the process may use. TBB's limit for the process caps it: to have more threads than
  /// cores, raise that with tbb::global_control.
  int threads = 0;
  std::optional<Isa> isa{};  ///< By default, the fastest that the processor has.
};

/// The instruction sets that this build has code for and this processor runs, slowest first.
std::vector<Isa> supported_isas();

/// The fast backend. It gives the bytes of reference_device() whatever the options. Throws UnsupportedError for an
/// instruction set that is not among supported_isas().
Device cpu_device(const CpuOptions& options = {});

}  // namespace twinpipe
