#pragma once

#include "twinpipe/backends/host/host_memory.hpp"
#include "twinpipe/pipeline/device/commands.hpp"
#include "twinpipe/pipeline/stages/texture_unit.hpp"

namespace twinpipe {

/// A texture's texels, a word each: an rgba8 colour, or a depth as stored_depth gives it.
class TexelStore {
 public:
  explicit TexelStore(const TextureDesc& desc);

  std::size_t size_in_bytes() const { return memory_.size_in_bytes(); }
  Format format() const { return format_; }
  const TextureLayout& layout() const { return layout_; }

  /// Row y of level 0. After writing through it, call `mark_drawn`.
  std::uint32_t* row(int y) const { return memory_.as<std::uint32_t>() + layout_.offset(0, 0, y); }
  void mark_drawn() { stale_borders_ |= 1; }

  void update(const UpdateTexture& update);

  /// Copies a region of level 0 to its place in the destination. Regions may be read on several threads at once.
  void read(const ReadPixels& read, const Rect& region) const;

  /// For a draw that samples this texture. It holds until the texture is next written.
  TextureUnit unit(const Sampler& sampler, decltype(TextureUnit::sample) sample);

 private:
  Format format_;
  TextureLayout layout_;
  HostMemory memory_;
  unsigned stale_borders_ = 0;  ///< A bit for each level.
};

/// Where row y of a texture goes.
inline std::byte* destination_row(const ReadPixels& read, int y) {
  const Size size = read.texture.desc().size;
  const std::size_t row = read.order == RowOrder::bottom_first ? y : size.height - 1 - y;
  return read.destination.data() + row * size.width * client_texel_bytes;
}

}  // namespace twinpipe
