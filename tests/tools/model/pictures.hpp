#pragma once

#include <cstdlib>

#include "twinpipe/pipeline/state/image.hpp"

namespace twinpipe {

/// Counts the pixels in which some colour component differs by more than `tolerance`.
inline int pixels_that_differ(const Image& a, const Image& b, int tolerance) {
  int count = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i];
    const Rgba8 q = b.pixels[i];
    if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > tolerance) ++count;
  }
  return count;
}

}  // namespace twinpipe
