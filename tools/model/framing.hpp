#pragma once

#include "twinpipe/tools/model/model.hpp"

namespace twinpipe {

/// A perspective camera. In view space the eye is at the origin and looks along -Z, and lengths are scaled so that the
/// model's farthest point has z = -1, whatever its size.
struct ModelCamera {
  Affine view_from_world;
  std::array<float, 16> clip_from_view{};  ///< Column by column.
};

/// Looks at the model's front from above and to the right, and from so near that the model fills a picture of this size
/// but for a small margin.
ModelCamera frame_model(const Model& model, Size size);

}  // namespace twinpipe
