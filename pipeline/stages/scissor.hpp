#pragma once

#include <optional>

#include "twinpipe/pipeline/state/basic_types.hpp"

namespace twinpipe {

/// The pixels of a target that pass the test of GL 4.6 §14.9.2 "Scissor Test":
///
///   left ≤ xw < left + width,   bottom ≤ yw < bottom + height
constexpr Rect scissored_pixels(Size target, const std::optional<Rect>& scissor) {
  return scissor ? intersection(whole(target), *scissor) : whole(target);
}

/// The pixels that a draw may touch. The viewport stands in for the side planes that the guard band does not cut at.
constexpr Rect drawable_pixels(Size target, const Rect& viewport, const std::optional<Rect>& scissor) {
  return intersection(scissored_pixels(target, scissor), viewport);
}

}  // namespace twinpipe
