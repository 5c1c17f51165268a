#include "twinpipe/backends/cpu/kernels/tile.hpp"

#include "twinpipe/backends/cpu/kernels/rasterizer.hpp"
#include "twinpipe/backends/cpu/kernels/visibility.hpp"
#include "twinpipe/pipeline/stages/depth_test.hpp"

namespace twinpipe::cpu {
namespace {

/// What the rasterizer does about depth. A draw whose shader comes first may still drop what is sure to fail.
DepthState early_depth_state(const DrawJob& draw) {
  DepthState state = draw.state.depth;
  if (draw.schedule == Schedule::before_depth) {
    // The buffer lacks the writes of fragments that wait to be shaded. But for not_equal, they cannot make a test pass.
    state.test = state.test && !draw.interface->writes_depth && state.compare != Compare::not_equal;
    state.write = false;
  }
  return state;
}

/// Takes a tile's triangles in the order of drawing. Those of opaque draws only leave their depth and their number, and
/// are shaded when a draw of another kind comes, or at the end. Those of other draws are shaded quad after quad.
class TileRenderer {
 public:
  TileRenderer(const TileJob& job, Scratch& scratch)
      : job_(job),
        tile_{scratch, job.pixels,
              describe(job.depth.texels != nullptr ? job.depth.texels->format() : Format::depth32f)} {}

  void add(const Run& run) {
    if (run.draw != draw_) begin_draw(*run.draw);
    for (const Corners& triangle : std::span(run.triangles, run.count)) {
      waiting_[waiting_count_++] = &triangle;
      if (waiting_count_ == F::size) rasterize_waiting();
    }
  }

  void finish() {
    rasterize_waiting();
    shade();
    const auto finish_attachment = [&](const Attachment& attachment, TileBuffer& buffer, bool is_changed) {
      if (is_changed)
        store_tile(attachment, job_.pixels, buffer);
      else if (attachment.texels != nullptr)
        pass_over_tile(attachment, job_.pixels, buffer);
    };
    finish_attachment(job_.color, scratch_.color, has_color_);
    finish_attachment(job_.depth, scratch_.depth, is_depth_changed_);
  }

 private:
  void begin_draw(const DrawJob& draw) {
    rasterize_waiting();
    if (draw_ != nullptr && (shades_in_order(*draw_) || shades_in_order(draw))) shade();
    draw_ = &draw;
    scratch_.draws[draw_count_++] = &draw;

    if (draw.writable_color != 0 && !std::exchange(has_color_, true))
      load_tile(job_.color, job_.pixels, scratch_.color);
    if (draw.state.depth.test && !std::exchange(has_depth_, true)) load_tile(job_.depth, job_.pixels, scratch_.depth);
    is_depth_changed_ = is_depth_changed_ || (draw.state.depth.test && draw.state.depth.write);
  }

  static bool shades_in_order(const DrawJob& draw) {
    return draw.schedule == Schedule::after_depth || draw.schedule == Schedule::before_depth;
  }

  /// Shades all that has been rasterized, after which its triangles and draws are forgotten.
  void shade() {
    shade_listed_quads();
    if (end_row_ > first_row_) shade_visible(tile_, first_row_, end_row_, draw_count_);
    first_row_ = tile_size, end_row_ = 0;
    triangle_count_ = 1;
    draw_count_ = 0;
  }

  void shade_listed_quads() {
    if (quad_count_ > 0) shade_quads(tile_, *draw_, {scratch_.quads.data(), std::exchange(quad_count_, 0)});
  }

  [[gnu::noinline, gnu::flatten]] void set_up_waiting() {
    std::fill(waiting_.begin() + waiting_count_, waiting_.end(), waiting_[0]);
    TriangleSetup* setups = &scratch_.triangles[triangle_count_];
    group_.set_up(*draw_, job_.pixels, waiting_, setups);
    for (int lane = 0; lane < waiting_count_; ++lane) {
      setups[lane].corners = *waiting_[lane];
      setups[lane].area = group_.area(lane);
      setups[lane].draw = draw_count_ - 1;
    }
  }

  void rasterize_waiting() {
    if (waiting_count_ == 0) return;
    if (triangle_count_ + F::size >= Scratch::triangle_capacity) {
      shade();
      scratch_.draws[draw_count_++] = draw_;
    }
    set_up_waiting();
    switch (draw_->schedule) {
      case Schedule::never: rasterize_group<Schedule::never>(); break;
      case Schedule::once_visible: rasterize_group<Schedule::once_visible>(); break;
      case Schedule::after_depth:
      case Schedule::before_depth: rasterize_group<Schedule::after_depth>(); break;
    }
    triangle_count_ += std::exchange(waiting_count_, 0);
  }

  /// The usual depth states get loops of their own, with the state folded in.
  template <Schedule schedule>
  [[gnu::noinline, gnu::flatten]] void rasterize_group() {
    const DepthState depth = early_depth_state(*draw_);
    if (!depth.test)
      rasterize_group<schedule>({.test = false});
    else if (depth.compare == Compare::less && depth.write)
      rasterize_group<schedule>({.test = true});
    else
      rasterize_group<schedule>(depth);
  }

  template <Schedule schedule>
  void rasterize_group(const DepthState depth_state) {
    Scratch& scratch = scratch_;
    const FormatRow format = tile_.depth_format;
    const Rect pixels = job_.pixels;
    for (int lane = 0, count = waiting_count_; lane < count; ++lane) {
      const std::uint32_t number = triangle_count_ + lane;
      if (schedule == Schedule::after_depth && quad_count_ > tile_pixels - tile_pixels / 4) shade_listed_quads();
      std::size_t quad_count = quad_count_;

      group_.rasterize(lane, pixels, scratch.triangles[number], [&](int index, Mask<BlockF> passed, const BlockF& z) {
        if (depth_state.test) {
          const BlockI incoming = stored_depth(z, format), stored = load<BlockI>(&scratch.depth[index]);
          passed = passed && passes_depth_test(depth_state.compare, incoming, stored);
          if (depth_state.write) store(&scratch.depth[index], select(passed, incoming, stored));
        }
        if constexpr (schedule == Schedule::once_visible) {
          store(&scratch.visible[index], select(passed, number, load<BlockU>(&scratch.visible[index])));
        } else if constexpr (schedule == Schedule::after_depth) {
          const auto bits = static_cast<std::uint32_t>(lane_bits(passed));
          unrolled<4>([&](std::uint32_t quad) {
            const std::uint32_t mask = (bits >> (4 * quad)) & 15;
            scratch.quads[quad_count] = item::make(number, index + 4 * quad, mask);
            quad_count += mask != 0 ? 1 : 0;
          });
        }
      });
      if constexpr (schedule == Schedule::after_depth) quad_count_ = quad_count;
    }
    if constexpr (schedule == Schedule::once_visible) group_.widen_rows(first_row_, end_row_);
  }

  const TileJob& job_;
  const Tile tile_;
  Scratch& scratch_ = tile_.scratch;
  bool has_color_ = false, has_depth_ = false, is_depth_changed_ = false;

  const DrawJob* draw_ = nullptr;
  std::array<const Corners*, F::size> waiting_{};
  int waiting_count_ = 0;
  TriangleGroup group_;

  std::uint32_t draw_count_ = 0;
  std::uint32_t triangle_count_ = 1;
  std::size_t quad_count_ = 0;
  int first_row_ = tile_size, end_row_ = 0;  ///< Outside these rows, nothing is marked visible.
};

/// The vertices of a large mesh have left the cache by the time that their tile is drawn.
void prefetch_records(const Run& run) {
  for (const Corners& triangle : std::span(run.triangles, min(run.count, 64U))) {
    for (const float* record : triangle) __builtin_prefetch(record);
  }
}

}  // namespace

void render_tile(const TileJob& job, Worker& worker) {
  TileRenderer renderer(job, scratch_of(worker));
  for (const Bin& bin : job.bins) {
    for (std::uint32_t i = 0; i < bin.count; ++i) {
      if (i + 4 < bin.count) __builtin_prefetch(bin.runs[i + 4].triangles);
      if (i + 2 < bin.count) prefetch_records(bin.runs[i + 2]);
      renderer.add(bin.runs[i]);
    }
  }
  renderer.finish();
}

}  // namespace twinpipe::cpu
