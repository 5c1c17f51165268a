#include "twinpipe/backends/reference/reference_pipeline.hpp"

#include "twinpipe/backends/reference/observer.hpp"
#include "twinpipe/pipeline/stages/blending.hpp"
#include "twinpipe/pipeline/stages/depth_test.hpp"
#include "twinpipe/pipeline/stages/face_culling.hpp"
#include "twinpipe/pipeline/stages/interpolation.hpp"
#include "twinpipe/pipeline/stages/primitive_assembly.hpp"
#include "twinpipe/pipeline/stages/rasterization.hpp"
#include "twinpipe/pipeline/stages/scissor.hpp"
#include "twinpipe/pipeline/stages/texture_sampling.hpp"
#include "twinpipe/pipeline/stages/vertex_fetch.hpp"

namespace twinpipe {
namespace {

using Varyings = std::array<float, limits::max_varying_components>;

struct Vertex {
  Vec4f position;
  Varyings varyings{};
};

struct Triangle {
  std::array<Vertex, 3> corners;
  WindowTriangle<float> window{};
  float area = 0;
  bool front_facing = false;
};

std::span<const std::byte> bytes_of(const Buffer& buffer) { return buffer.as<ReferenceBuffer>().store->bytes(); }

/// Each function is a stage, and calls the next.
class DrawRun {
 public:
  DrawRun(const Draw& draw, std::size_t index, ShaderScratch& scratch, Observer* observer)
      : draw_(draw), scratch_(scratch), observer_(observer), place_{.draw = index} {
    for (const auto& [texture, sampler] : draw.textures) {
      units_.push_back(texels_of(texture)->unit(sampler, sample));
      units_.back().context = this;
    }
  }

  void assemble_primitives() {
    for (place_.primitive = 0; place_.primitive < triangle_count(state_.topology, draw_.count); ++place_.primitive) {
      std::array<std::uint32_t, 3> vertices{};
      std::ranges::transform(triangle_elements(state_.topology, place_.primitive), vertices.begin(),
                             [&](std::size_t element) { return vertex_at(draw_.first + element); });
      show(events::PrimitiveAssembled{vertices});
      clip({shade_vertex(vertices[0]), shade_vertex(vertices[1]), shade_vertex(vertices[2])});
    }
  }

 private:
  std::uint32_t vertex_at(std::size_t element) const {
    if (!draw_.indices.buffer) return static_cast<std::uint32_t>(element);
    return with_index_type(draw_.indices.type, [&]<class Index>(Index) {
      return fetch_index<Index>(bytes_of(draw_.indices.buffer).data(), element);
    });
  }

  Vec4f fetch_attribute(std::size_t location) {
    const VertexAttribute& attribute = draw_.attributes[location];
    std::span<const std::byte> bytes;
    Vec4f value;
    if (attribute.constant) {
      value = Vec4f(attribute.constant->data());
    } else {
      std::array<std::uint32_t, 4> words{};
      if (const std::byte* address =
              attribute_address(attribute, bytes_of(draw_.vertex_buffers[attribute.buffer]), place_.vertex)) {
        bytes = {address, attribute.value_bytes()};
        std::memcpy(words.data(), address, bytes.size());
      }
      value = decode_attribute(attribute, words);
    }
    show(events::AttributeFetched{location, bytes, value});
    return value;
  }

  Vertex shade_vertex(std::uint32_t id) {
    VertexBatch& batch = scratch_.vertices;
    batch.count = 1;
    batch.vertex_id[0] = place_.vertex = id;
    for (std::size_t location = 0; location < draw_.attributes.size(); ++location) {
      const Vec4f value = fetch_attribute(location);
      for (int i = 0; i < 4; ++i) batch.attributes[location][i][0] = value[i];
    }
    program_.code.vertex(shader_inputs(), batch);

    Vertex vertex{generate_vector<4>([&](int i) { return batch.outputs[i][0]; })};
    for (std::size_t i = 0; i < varying_count_; ++i) vertex.varyings[i] = batch.outputs[4 + i][0];
    show(events::VertexShaded{vertex.position, {vertex.varyings.data(), varying_count_}});
    return vertex;
  }

  void clip(const std::array<Vertex, 3>& corners) {
    const auto& [a, b, c] = corners;
    const ClipTriangle<float> positions{a.position, b.position, c.position};
    ClippedPolygon polygon = clip_triangle(ClipVolume(draw_.viewport, state_.clip), viewport_, positions);
    show(events::Clipped{positions, polygon});

    std::vector<Vertex> fan;
    for (const ClippedVertex& clipped : polygon.vertices()) {
      Vertex& vertex = fan.emplace_back(clipped.position);
      for (std::size_t i = 0; i < varying_count_; ++i)
        vertex.varyings[i] = clipped.output({a.varyings[i], b.varyings[i], c.varyings[i]}, qualifiers_[i]);
    }
    for (std::size_t i = 2; i < fan.size(); ++i) project_and_cull({{fan[0], fan[i - 1], fan[i]}});
  }

  void project_and_cull(Triangle triangle) {
    const ClipTriangle<float> clip{triangle.corners[0].position, triangle.corners[1].position,
                                   triangle.corners[2].position};
    for (int i = 0; i < 3; ++i) triangle.window[i] = snapped_window_vertex(clip[i], viewport_);
    show(events::ViewportApplied{clip, triangle.window});

    triangle.area = doubled_area(triangle.window);
    triangle.front_facing = is_front_facing(triangle.area, front_sign(state_));
    bool survives = survives_culling(triangle.area, state_);
    show(events::FaceCulled{triangle.area, triangle.front_facing, survives});
    if (survives) rasterize(triangle);
  }

  void rasterize(const Triangle& triangle) {
    const Rect bounds = drawable_pixels(draw_.target.size(), draw_.viewport, std::nullopt);
    const PixelBox<int> box = bounding_pixels(triangle.window, {bounds.x, bounds.y, bounds.end_x(), bounds.end_y()});
    const auto edges = triangle_edges(triangle.window, triangle.area);
    for (int y = box.y & ~1; y < box.end_y; y += 2) {
      for (int x = box.x & ~1; x < box.end_x; x += 2) {
        std::array<bool, 4> live{};
        for_each_pixel_of_quad(x, y, [&](int lane) { live[lane] = makes_fragment(edges, bounds); });
        if (std::ranges::count(live, true) > 0) shade_quad(triangle, x, y, live);
      }
    }
  }

  bool makes_fragment(const std::array<Edge<int>, 3>& edges, const Rect& bounds) {
    if (!contains(bounds, place_.x, place_.y)) return false;
    const std::array values = edge_functions(edges, place_.x, place_.y);
    bool covered = is_covered(values);
    show(events::Rasterized{values, covered});
    if (!covered) return false;

    bool passed = contains(scissored_pixels(draw_.target.size(), draw_.scissor), place_.x, place_.y);
    show(events::ScissorTested{passed});
    return passed;
  }

  void shade_quad(const Triangle& triangle, int x, int y, const std::array<bool, 4>& live) {
    FragmentBatch& batch = scratch_.fragments;
    batch.count = 4;
    for_each_pixel_of_quad(x, y, [&](int lane) { interpolate_inputs(triangle, lane, !live[lane]); });
    place_.x = x, place_.y = y;
    program_.code.fragment(shader_inputs(), batch);

    for_each_pixel_of_quad(x, y, [&](int lane) {
      if (!live[lane]) return;
      Vec4f color = generate_vector<4>([&](int i) { return batch.color[i][lane]; });
      float depth = program_.interface.writes_depth ? batch.depth[lane] : batch.frag_coord[2][lane];
      bool discarded = program_.interface.may_discard && batch.discarded[lane] != 0;
      show(events::FragmentShaded{color, depth, discarded});
      if (!discarded && test_depth(depth)) write_color(color);
    });
  }

  void interpolate_inputs(const Triangle& triangle, int lane, bool is_helper) {
    const auto& [a, b, c] = triangle.window;
    const BarycentricPlanes<float> planes = barycentric_planes(triangle.window, triangle.area);
    const Vec2f center = fragment_center(place_.x, place_.y);
    const Vec2f offset = center - Vec2f(a.x, a.y);
    const Vec3f barycentric = barycentric_coordinates(planes, offset);
    const Vec3f inverse_w{a.inverse_w, b.inverse_w, c.inverse_w};
    Vec3f weights = perspective_weights(barycentric, inverse_w);
    float depth = depth_gradient(triangle.window, planes).from(a.z, offset);
    show(events::Weighted{barycentric, weights, depth});

    Varyings varyings{};
    for (std::size_t i = 0; i < varying_count_; ++i) {
      varyings[i] = interpolate(qualifiers_[i], barycentric, weights, triangle.corners[0].varyings[i],
                                triangle.corners[1].varyings[i], triangle.corners[2].varyings[i]);
    }
    show(events::Interpolated{is_helper, {varyings.data(), varying_count_}});

    FragmentBatch& batch = scratch_.fragments;
    for (std::size_t i = 0; i < varying_count_; ++i) batch.varyings[i][lane] = varyings[i];
    const Vec4f frag_coord = fragment_coordinate(center, depth, barycentric, inverse_w);
    for (int i = 0; i < 4; ++i) batch.frag_coord[i][lane] = frag_coord[i];
    batch.is_outside[lane] = is_clearly_outside(planes, offset) ? 1 : 0;
    batch.front_facing[lane] = triangle.front_facing ? 1 : 0;
  }

  bool test_depth(float depth) {
    if (!state_.depth.test || depth_ == nullptr) return true;
    const FormatRow& format = describe(depth_->format());
    std::uint32_t& texel = depth_->row(place_.y)[place_.x];
    const std::int32_t incoming = stored_depth(depth, format), stored = as_int(texel);
    bool passed = passes_depth_test(state_.depth.compare, incoming, stored);
    show(events::DepthTested{float_from_stored_depth(incoming, format), float_from_stored_depth(stored, format),
                             passed});
    if (passed && state_.depth.write) texel = as_uint(incoming);
    return passed;
  }

  void write_color(const Vec4f& source) {
    if (color_ == nullptr) return;
    std::uint32_t& texel = color_->row(place_.y)[place_.x];
    const Vec4f destination = unpack_rgba8(texel);
    Vec4f result = blend(state_.blend, source, destination);
    show(events::Blended{source, destination, result});

    std::uint32_t after = masked_write(pack_rgba8(result), texel, writable_bits(state_.color_mask));
    show(events::Written{texel, after});
    texel = after;
    color_->mark_drawn();
  }

  static void sample(const TextureUnit& unit, TextureLookup& lookup) {
    sample_texture<1>(unit, lookup);
    auto& run = *static_cast<DrawRun*>(unit.context);
    run.show(events::TextureSampled{static_cast<std::size_t>(&unit - run.units_.data()), lookup});
  }

  template <class Body>
  void for_each_pixel_of_quad(int x, int y, Body body) {
    for (int lane = 0; lane < 4; ++lane) {
      place_.x = x + lane % 2, place_.y = y + lane / 2;
      body(lane);
    }
  }

  ShaderInputs shader_inputs() const { return {draw_.uniforms.data(), units_.data(), &program_}; }

  void show(const Event& event) {
    if (observer_ != nullptr) observer_->observe(place_, event);
  }

  const Draw& draw_;
  const RenderState& state_ = draw_.state;
  ProgramStore& program_ = *draw_.program.as<ReferenceProgram>().store;
  const std::size_t varying_count_ = program_.varying_count;
  const Qualifiers qualifiers_ = program_.qualifiers;
  const ViewportTransform viewport_{draw_.viewport, state_.depth.range, state_.clip};
  TexelStore* const color_ = texels_of(draw_.target.color);
  TexelStore* const depth_ = texels_of(draw_.target.depth);
  std::vector<TextureUnit> units_;
  ShaderScratch& scratch_;
  Observer* observer_;
  Place place_;
};

}  // namespace

void run_clear(const Clear& clear) {
  const Rect region = scissored_pixels(clear.target.size(), clear.scissor);
  const auto fill = [&](TexelStore& texels, std::uint32_t value, std::uint32_t writable) {
    for (int y = region.y; y < region.end_y(); ++y) {
      for (std::uint32_t& texel : std::span(texels.row(y) + region.x, region.width))
        texel = masked_write(value, texel, writable);
    }
    texels.mark_drawn();
  };
  if (TexelStore* color = texels_of(clear.target.color); color != nullptr && clear.color) {
    fill(*color, pack_rgba8(vector_of(*clear.color)), writable_bits(clear.color_mask));
  }
  if (TexelStore* depth = texels_of(clear.target.depth); depth != nullptr && clear.depth) {
    fill(*depth, as_uint(stored_depth(*clear.depth, describe(depth->format()))), ~0U);
  }
}

void run_draw(const Draw& draw, std::size_t index, ShaderScratch& scratch, Observer* observer) {
  if (observer != nullptr) observer->begin_draw(index, draw);
  DrawRun(draw, index, scratch, observer).assemble_primitives();
}

}  // namespace twinpipe
