#pragma once

#include <variant>

#include "twinpipe/pipeline/device/commands.hpp"
#include "twinpipe/pipeline/stages/clipping.hpp"
#include "twinpipe/pipeline/stages/texture_unit.hpp"

namespace twinpipe {

/// What an event is about. Fields that a stage does not know yet keep their last value.
struct Place {
  std::size_t draw = 0;       ///< Counts the draws that reach the backend.
  std::size_t primitive = 0;  ///< Within the draw.
  std::uint32_t vertex = 0;   ///< gl_VertexID.
  int x = 0;                  ///< The pixel, in window coordinates.
  int y = 0;
};

/// A stage's inputs and results, in pipeline order. What is not const may be changed, and the pipeline goes on with
/// that.
namespace events {

struct PrimitiveAssembled {
  std::array<std::uint32_t, 3>& vertices;
};

struct AttributeFetched {
  std::size_t location;
  std::span<const std::byte> bytes;  ///< Empty for a constant, and past the end of the buffer.
  Vec4f& value;
};

struct VertexShaded {
  Vec4f& position;
  std::span<float> varyings;
};

struct Clipped {
  const ClipTriangle<float>& triangle;
  ClippedPolygon& polygon;
};

/// For each triangle of the clipped polygon's fan.
struct ViewportApplied {
  const ClipTriangle<float>& clip;
  WindowTriangle<float>& window;
};

struct FaceCulled {
  float doubled_area;
  bool& front_facing;
  bool& survives;
};

/// For each pixel of each quad in the triangle's bounding box, before the scissor test.
struct Rasterized {
  std::array<std::int64_t, 3> edge_functions;
  bool& covered;
};

struct ScissorTested {
  bool& passed;
};

struct Weighted {
  const Vec3f& barycentric;
  Vec3f& perspective_weights;
  float& depth;
};

/// This one and the one before come for helper invocations too.
struct Interpolated {
  bool is_helper;
  std::span<float> varyings;
};

/// For the invocations of one quad, or of one vertex, in the middle of their shader.
struct TextureSampled {
  std::size_t unit;
  TextureLookup& lookup;
};

struct FragmentShaded {
  Vec4f& color;
  float& depth;
  bool& discarded;
};

struct DepthTested {
  float incoming;
  float stored;
  bool& passed;
};

/// Also with blending off, when the result is the source.
struct Blended {
  const Vec4f& source;
  const Vec4f& destination;
  Vec4f& result;
};

struct Written {
  std::uint32_t before;  ///< As rgba8, with red in the low byte.
  std::uint32_t& after;
};

}  // namespace events

using Event = std::variant<events::PrimitiveAssembled, events::AttributeFetched, events::VertexShaded, events::Clipped,
                           events::ViewportApplied, events::FaceCulled, events::Rasterized, events::ScissorTested,
                           events::Weighted, events::Interpolated, events::TextureSampled, events::FragmentShaded,
                           events::DepthTested, events::Blended, events::Written>;

/// Sees all that the reference backend does, as it does it.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void begin_draw(std::size_t /*index*/, const Draw& /*draw*/) {}
  virtual void observe(const Place& place, const Event& event) = 0;
};

}  // namespace twinpipe
