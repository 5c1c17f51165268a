#include "twinpipe/pipeline/stages/texture_image.hpp"

#include <algorithm>

#include "twinpipe/pipeline/stages/implementation_choices.hpp"

namespace twinpipe {

TextureLayout::TextureLayout(const TextureDesc& desc) : size(desc.size), levels(desc.levels()) {
  const auto aligned = [](int count) { return (count + row_alignment - 1) / row_alignment * row_alignment; };
  int smaller_levels_width = 0;
  for (int level = 1; level < levels; ++level) smaller_levels_width += level_size(size, level).width + 2;
  // An odd number of cache lines, so that the rows of a column fall into different cache sets.
  pitch = aligned(std::max(aligned(size.width) + 2, smaller_levels_width)) | row_alignment;

  std::size_t corner = row_alignment - 1;
  for (int level = 0; level <= levels; ++level) {
    const Size extent = level_size(size, std::min(level, levels - 1));
    border_corner[level] = level < levels ? static_cast<std::uint32_t>(corner) : border_corner[level - 1];
    scaled_width[level] = as_uint(static_cast<float>(extent.width * filter_weight_one));
    scaled_height[level] = as_uint(static_cast<float>(extent.height * filter_weight_one));
    corner += level == 0 ? (extent.height + 2) * pitch : extent.width + 2;
  }
  // A nearest lookup on the far border reads one texel further each way, with no weight.
  const int rows = size.height + 2 + (levels > 1 ? level_size(size, 1).height + 2 : 0) + 1;
  words = rows * pitch + std::size_t{2} * row_alignment;
}

void TextureLayout::copy_border(std::uint32_t* texels, int level) const {
  const auto [width, height] = level_size(size, level);
  for (int j = 0; j < height; ++j) {
    texels[offset(level, -1, j)] = texels[offset(level, width - 1, j)];
    texels[offset(level, width, j)] = texels[offset(level, 0, j)];
  }
  std::copy_n(texels + offset(level, -1, height - 1), width + 2, texels + offset(level, -1, -1));
  std::copy_n(texels + offset(level, -1, 0), width + 2, texels + offset(level, -1, height));
}

}  // namespace twinpipe
