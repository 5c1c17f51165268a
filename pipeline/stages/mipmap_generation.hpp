#pragma once

#include "twinpipe/pipeline/state/image.hpp"

namespace twinpipe {

/// The next smaller level, by the box filter that GL 4.6 §8.14.4 "Manual Mipmap Generation" recommends: each texel is
/// the mean, rounded to nearest, of the area that it covers. Along an odd size that area takes in three texels.
Image next_mipmap_level(const Image& level);

}  // namespace twinpipe
