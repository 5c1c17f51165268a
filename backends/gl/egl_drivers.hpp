#pragma once

#include <limits>

#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

struct StartedDrivers {
  std::vector<std::unique_ptr<Context>> contexts{};  ///< Hardware first.
  std::vector<std::string> failures{};               ///< Why each of the others did not start.
};

/// Starts a context on each of EGL's devices or, if none starts, on the surfaceless platform. Stops early once the
/// hardware driver with index `last_needed` is found, since no later one could come before it.
StartedDrivers start_egl_drivers(std::size_t last_needed = std::numeric_limits<std::size_t>::max());

}  // namespace twinpipe::gl
