#include "twinpipe/backends/host/host_texture.hpp"

#include "twinpipe/pipeline/stages/depth_test.hpp"

namespace twinpipe {

TexelStore::TexelStore(const TextureDesc& desc)
    : format_(desc.format), layout_(desc), memory_(layout_.words * sizeof(std::uint32_t)) {}

void TexelStore::update(const UpdateTexture& update) {
  const Rect& region = update.region;
  const std::size_t row_bytes = region.width * client_texel_bytes;
  for (int j = 0; j < region.height; ++j) {
    std::memcpy(memory_.as<std::uint32_t>() + layout_.offset(update.level, region.x, region.y + j),
                &update.texels[j * row_bytes], row_bytes);
  }
  stale_borders_ |= 1U << update.level;
}

void TexelStore::read(const ReadPixels& read, const Rect& region) const {
  const FormatRow format = describe(format_);
  const int width = region.width;
  for (int y = region.y; y < region.end_y(); ++y) {
    const std::uint32_t* from = row(y) + region.x;
    std::byte* to = destination_row(read, y) + region.x * client_texel_bytes;
    if (format.is_depth) {
      for (int i = 0; i < width; ++i)
        registers::store(to + i * sizeof(float), float_from_stored_depth(as_int(from[i]), format));
    } else {
      std::memcpy(to, from, width * client_texel_bytes);
    }
  }
}

TextureUnit TexelStore::unit(const Sampler& sampler, decltype(TextureUnit::sample) sample) {
  for (; stale_borders_ != 0; stale_borders_ &= stale_borders_ - 1) {
    layout_.copy_border(memory_.as<std::uint32_t>(), std::countr_zero(stale_borders_));
  }
  return {sample, &layout_, memory_.as<std::uint32_t>(), sampler};
}

}  // namespace twinpipe
