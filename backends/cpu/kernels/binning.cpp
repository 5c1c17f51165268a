#include "twinpipe/backends/cpu/kernels/elements.hpp"
#include "twinpipe/backends/cpu/kernels/projection.hpp"

namespace twinpipe::cpu {
namespace {

/// The tiles from (x, y) to (last_x, last_y), a byte each.
template <class Integer>
auto pack_tile_range(const PixelBox<Integer>& box) {
  static_assert(limits::max_texture_size / tile_size <= 256);
  const auto tile = [](const Integer& pixel) { return as_uint(pixel >> tile_bits); };
  return tile(box.x) | tile(box.y) << 8U | tile(box.end_x - 1) << 16U | tile(box.end_y - 1) << 24U;
}

PixelBox<int> tiles_in(std::uint32_t range) {
  const auto [x, y, last_x, last_y] = std::bit_cast<std::array<std::uint8_t, 4>>(range);
  return {x, y, last_x + 1, last_y + 1};
}

/// Whether a triangle with this bounding box may miss enough of its tiles to be worth testing each.
bool is_large(const PixelBox<int>& tiles) {
  const int columns = tiles.end_x - tiles.x, rows = tiles.end_y - tiles.y;
  return columns > 1 && rows > 1 && columns + rows > 4;
}

template <Lane Real>
Mask<Real> may_cover_a_pixel(const Projected<Real>& triangle, const DrawJob& draw) {
  return survives_culling(triangle.area, draw.state) && triangle.box.x < triangle.box.end_x &&
         triangle.box.y < triangle.box.end_y;
}

ClipTriangle<float> positions_of(const Corners& corners) {
  return {Vec4f(corners[0]), Vec4f(corners[1]), Vec4f(corners[2])};
}

/// Clips, culls and bins one task's triangles.
class Binner {
 public:
  Binner(const TileGrid& grid, Worker& worker) : grid_(grid), worker_(worker) { worker.runs.clear(); }

  /// Returns the triangle that it stopped before.
  [[gnu::flatten]] std::uint32_t add_slice(const Slice& slice) {
    end_run();
    draw_ = slice.draw;
    constexpr std::uint32_t step = 128;
    alignas(64) std::array<std::uint32_t, std::size_t{3} * step> offsets;
    for (std::uint32_t first = slice.begin; first < slice.end; first += step) {
      const std::uint32_t count = min(step, slice.end - first);
      list_record_offsets(first, count, offsets.data());
      for (std::uint32_t i = 0; i < count; i += F::size) {
        add_register(&offsets[std::size_t{3} * i], count - i);
        if (is_large(tiles_in(run_range_))) end_run();
        if (is_full()) return min(first + i + F::size, slice.end);
      }
    }
    return slice.end;
  }

  bool is_full() const { return worker_.runs.size() > most_runs; }

  /// Sorts the runs by tile, keeping their order, in time that does not depend on the number of tiles.
  std::span<const Bin> finish() {
    end_run();
    std::vector<std::uint32_t>& cursors = worker_.runs_in_tile;
    cursors.resize(grid_.count());
    Run* sorted = worker_.arena.allocate<Run>(worker_.runs.size());
    Bin* bins = worker_.arena.allocate<Bin>(min(worker_.runs.size(), grid_.count()) + 1);

    std::size_t bin_count = 0;
    for (const Run& run : worker_.runs) {
      bins[bin_count].tile = run.tile;
      bin_count += cursors[run.tile]++ == 0 ? 1 : 0;
    }
    for (std::uint32_t start = 0; Bin& bin : std::span(bins, bin_count)) {
      bin.runs = sorted + start;
      bin.count = std::exchange(cursors[bin.tile], start);
      start += bin.count;
    }
    for (const Run& run : worker_.runs) sorted[cursors[run.tile]++] = run;
    for (const Bin& bin : std::span(bins, bin_count)) cursors[bin.tile] = 0;
    return {bins, bin_count};
  }

 private:
  /// In floats from the draw's first record, three to a triangle, and padded to whole registers.
  void list_record_offsets(std::uint32_t first, std::uint32_t count, std::uint32_t* offsets) const {
    const std::uint32_t stride = draw_->record_floats(), lowest = draw_->first_vertex;
    if (draw_->shades_corners) {
      for (std::uint32_t i = 0; i < 3 * count; ++i) offsets[i] = (3 * first + i) * stride;
    } else {
      list_corner_vertices(*draw_, 3 * first, 3 * count, offsets);
      for (std::uint32_t i = 0; i < 3 * count; ++i) offsets[i] = (offsets[i] - lowest) * stride;
    }
    std::fill(offsets + std::size_t{3} * count, offsets + 3 * round_up(count, F::size), 0);
  }

  void add_register(const std::uint32_t* offsets, std::uint32_t count) {
    const DrawJob& draw = *draw_;
    const auto corner = [&, records = draw.records](int lane, int k) -> const float* {
      return records + offsets[3 * lane + k];
    };
    const ClipTriangle<F> clip = gather_positions(corner);
    const Mask<F> is_candidate = lane_numbers<U>() < count && !is_outside_view(draw.volume, clip);
    const Mask<F> is_whole =
        is_inside(draw.volume, clip[0]) && is_inside(draw.volume, clip[1]) && is_inside(draw.volume, clip[2]);
    const Projected<F> projected =
        project(clip, draw.viewport, draw.bounds);  // Of no use where a triangle is not whole.

    const std::uint64_t cut = lane_bits(is_candidate && !is_whole);
    alignas(64) std::array<std::uint32_t, F::size> tile_ranges;
    store(tile_ranges.data(), pack_tile_range(projected.box));
    for (std::uint64_t left = cut | lane_bits(is_candidate && may_cover_a_pixel(projected, draw)); left != 0;
         left &= left - 1) {
      const int lane = std::countr_zero(left);
      const Corners corners{corner(lane, 0), corner(lane, 1), corner(lane, 2)};
      if (((cut >> lane) & 1) != 0)
        add_clipped(corners);
      else
        add(corners, tile_ranges[lane]);
    }
  }

  [[gnu::noinline]] void add_clipped(const Corners& whole) {
    const DrawJob& draw = *draw_;
    const ClippedPolygon polygon = clip_triangle(draw.volume, draw.viewport, positions_of(whole));
    const std::size_t stride = draw.record_floats();
    auto* records = worker_.arena.allocate<float>(polygon.size * stride);
    for (float* record = records; const ClippedVertex& vertex : polygon.vertices()) {
      std::copy_n(vertex.position.data(), 4, record);
      for (std::size_t i = 4; i < stride; ++i)
        record[i] = vertex.output({whole[0][i], whole[1][i], whole[2][i]}, draw.qualifiers[i - 4]);
      record += stride;
    }
    for (std::size_t i = 2; i < polygon.size; ++i) {
      const Corners corners{records, records + (i - 1) * stride, records + i * stride};
      const Projected<float> projected = project(positions_of(corners), draw.viewport, draw.bounds);
      if (may_cover_a_pixel(projected, draw)) add(corners, pack_tile_range(projected.box));
    }
  }

  void add(const Corners& corners, std::uint32_t tile_range) {
    if (free_ == free_end_) take_more_room();
    if (tile_range != run_range_) {
      end_run();
      run_range_ = tile_range;
    }
    *free_++ = corners;
  }

  [[gnu::noinline]] void take_more_room() {
    constexpr std::size_t room = 256;
    end_run();
    run_start_ = free_ = worker_.arena.allocate<Corners>(room);
    free_end_ = free_ + room;
  }

  /// Hands the triangles since the last call, which all have one range of tiles, to those tiles.
  [[gnu::noinline]] void end_run() {
    const std::span<const Corners> triangles(std::exchange(run_start_, free_), free_);
    const PixelBox<int> tiles = tiles_in(std::exchange(run_range_, no_range));
    if (triangles.empty()) return;
    if (is_large(tiles)) {
      for (const Corners& triangle : triangles) add_large(triangle, tiles);
      return;
    }
    for (int row = tiles.y; row < tiles.end_y; ++row) {
      for (int column = tiles.x; column < tiles.end_x; ++column) add_run(triangles, column, row);
    }
  }

  /// Leaves out the tiles that lie wholly outside one edge.
  void add_large(const Corners& triangle, const PixelBox<int>& tiles) {
    const Projected<float> projected = project(positions_of(triangle), draw_->viewport, draw_->bounds);
    const auto edges = triangle_edges(projected.window, projected.area);
    for (int row = tiles.y; row < tiles.end_y; ++row) {
      for (int column = tiles.x; column < tiles.end_x; ++column) {
        const auto at_best_corner = [&](const Edge<int>& edge) {
          return edge_function(edge, column * tile_size + (edge.a > 0 ? tile_size - 1 : 0),
                               row * tile_size + (edge.b > 0 ? tile_size - 1 : 0));
        };
        if (is_covered(std::array{at_best_corner(edges[0]), at_best_corner(edges[1]), at_best_corner(edges[2])}))
          add_run({&triangle, 1}, column, row);
      }
    }
  }

  void add_run(std::span<const Corners> triangles, int column, int row) {
    worker_.runs.push_back({triangles.data(), draw_, static_cast<std::uint32_t>(triangles.size()),
                            static_cast<std::uint32_t>(row * grid_.columns + column)});
  }

  static constexpr std::size_t most_runs = std::size_t{1} << 18;
  static constexpr std::uint32_t no_range = 0xFFFF;  ///< It ends before it starts.

  const TileGrid& grid_;
  Worker& worker_;
  const DrawJob* draw_ = nullptr;
  Corners *free_ = nullptr, *free_end_ = nullptr;
  Corners* run_start_ = nullptr;
  std::uint32_t run_range_ = no_range;
};

}  // namespace

Binned bin_triangles(std::span<const Slice> triangles, const TileGrid& grid, Worker& worker) {
  Binner binner(grid, worker);
  for (const Slice& slice : triangles) {
    const std::uint32_t stop = binner.add_slice(slice);
    if (binner.is_full()) return {binner.finish(), Slice{slice.draw, stop, slice.end}};
  }
  return {binner.finish()};
}

}  // namespace twinpipe::cpu
