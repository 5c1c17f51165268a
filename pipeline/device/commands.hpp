#pragma once

#include <span>

#include "twinpipe/pipeline/shader/program.hpp"
#include "twinpipe/pipeline/state/render_state.hpp"
#include "twinpipe/pipeline/state/resources.hpp"

/// The stream that a device passes to its backend. Commands take effect in order. Each is complete in itself, and what
/// its spans point to is needed only during the call.
namespace twinpipe {

/// GL 4.6 §17.4.3 "Clearing the Buffers". A value for an attachment that the target lacks is ignored.
struct Clear {
  Target target{};
  std::optional<Color> color{};
  std::optional<float> depth{};
  std::optional<Rect> scissor{};
  ColorMask color_mask{};
};

/// GL 4.6 §10.4 "Drawing Commands Using Vertex Arrays".
struct Draw {
  Target target{};
  Program program{};
  RenderState state{};
  Rect viewport{};
  std::optional<Rect> scissor{};

  std::span<const VertexAttribute> attributes{};  ///< One for each of the program's, in its order.
  std::span<const Buffer> vertex_buffers{};
  Indices indices{};      ///< An index past the end of an attribute's buffer reads zeros there.
  std::size_t first = 0;  ///< The first vertex or, in an indexed draw, the first index.
  std::size_t count = 0;

  std::span<const std::byte> uniforms{};       ///< Laid out as the program's interface says.
  std::span<const TextureBinding> textures{};  ///< One for each of the program's samplers.
};

struct UpdateBuffer {
  Buffer buffer{};
  std::size_t offset = 0;
  std::span<const std::byte> bytes{};
};

/// Replaces a region of one level of a colour texture. Rows are tightly packed, and the first is that of lowest t.
struct UpdateTexture {
  Texture texture{};
  int level = 0;
  Rect region{};
  std::span<const std::byte> texels{};
};

/// Of a target's rows in client memory. GL's own order is bottom first; picture files have the top first.
enum class RowOrder { bottom_first, top_first };

constexpr auto enum_rows(RowOrder) {
  using enum RowOrder;
  return std::to_array<EnumRow<RowOrder>>({{bottom_first, "bottom_first"}, {top_first, "top_first"}});
}

/// Waits for earlier commands, and copies level 0 of a texture, tightly packed: an Rgba8 for each colour texel, a float
/// for each depth. GL 4.6 §18.2 "Reading Pixels".
struct ReadPixels {
  Texture texture{};
  std::span<std::byte> destination{};
  RowOrder order = RowOrder::bottom_first;
};

}  // namespace twinpipe
