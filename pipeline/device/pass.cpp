#include "twinpipe/pipeline/device/pass.hpp"

#include "twinpipe/pipeline/device/device.hpp"
#include "twinpipe/pipeline/device/validation.hpp"

namespace twinpipe {

void Pass::submit(Draw draw, std::optional<std::size_t> count) {
  if (count) {
    draw.count = *count;
  } else if (const std::optional<std::size_t> available = available_elements(draw)) {
    draw.count = *available - std::min(draw.first, *available);
  } else {
    device_.submit(draw);  // Draws nothing, but names a missing buffer if that is the cause.
    throw ValidationError(Mistake::invalid_value,
                          "count is not given, and the draw reads no buffer to take it from; allowed: a count");
  }
  device_.submit(draw);
}

}  // namespace twinpipe
