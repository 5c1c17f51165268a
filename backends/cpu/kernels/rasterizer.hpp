#pragma once

#include "twinpipe/backends/cpu/kernels/projection.hpp"
#include "twinpipe/backends/cpu/kernels/tile.hpp"
#include "twinpipe/pipeline/stages/fragment_shading.hpp"
#include "twinpipe/pipeline/stages/interpolation.hpp"

namespace twinpipe::cpu {

static_assert(tile_size <= narrow_edge_reach && blocks_across == block_pixels);

/// A register's worth of triangles of one draw, set up together for one tile and then rasterized one by one.
class TriangleGroup {
 public:
  /// Also writes a register's worth of `setups`, but for their `corners` and `draw`.
  void set_up(const DrawJob& draw, const Rect& tile, const std::array<const Corners*, F::size>& triangles,
              TriangleSetup* setups) {
    const Rect bounds = intersection(tile, draw.bounds);
    is_cut_ = bounds.size() != Size{tile_size, tile_size};
    const auto [window, area, box] =
        project(gather_positions([&](int lane, int k) { return (*triangles[lane])[k]; }), draw.viewport, bounds);
    const auto& [a, b, c] = window;

    const auto edges = triangle_edges(window, area);
    unrolled<3>([&](int i) {
      store(step_x_[i].data(), edges[i].a);
      store(step_y_[i].data(), edges[i].b);
      store(at_origin_[i].data(), narrow_edge_function(edges[i], I(tile.x), I(tile.y)));
    });
    store(box_.x.data(), box.x - tile.x);
    store(box_.y.data(), box.y - tile.y);
    store(box_.end_x.data(), box.end_x - tile.x);
    store(box_.end_y.data(), box.end_y - tile.y);
    store(area_.data(), area);

    const BarycentricPlanes<F> planes = barycentric_planes(window, area);
    const Gradient<F> depth = depth_gradient(window, planes);
    scatter4<F>([&](int i) { return setups[i].origin_and_depth_gradient.data(); },
                {a.x, a.y, depth.along_x, depth.along_y});
    scatter4<F>([&](int i) { return setups[i].barycentric_planes.data(); },
                {planes.b.along_x, planes.b.along_y, planes.c.along_x, planes.c.along_y});
    scatter4<F>([&](int i) { return setups[i].inverse_w_and_depth.data(); },
                {a.inverse_w, b.inverse_w, c.inverse_w, a.z});
  }

  float area(int lane) const { return area_[lane]; }

  /// Widens a range of the tile's rows to take in all the triangles.
  void widen_rows(int& first, int& end) const {
    first = min(first, std::ranges::min(box_.y));
    end = max(end, std::ranges::max(box_.end_y));
  }

  /// Calls `visit(pixel_index, covered, depth)` for the blocks that a triangle may touch.
  template <class Visitor>
  void rasterize(int lane, const Rect& tile, const TriangleSetup& setup, Visitor visit) const {
    const PixelBox<int> box{box_.x[lane], box_.y[lane], box_.end_x[lane], box_.end_y[lane]};
    const int first_column = box.x / block_size, last_column = (box.end_x - 1) / block_size;
    const BlockI x_in_block = column_of(lane_numbers<BlockI>()), y_in_block = row_of(lane_numbers<BlockI>());
    const auto& [origin_x, origin_y, along_x, along_y] = setup.origin_and_depth_gradient;
    const Gradient<BlockF> depth{along_x, along_y};
    const BlockF origin_depth = setup.inverse_w_and_depth[3];
    const bool is_cut = is_cut_;

    for (int y = box.y & -block_size; y < box.end_y; y += block_size) {
      const auto [first, last] = last_column - first_column > 1 ? columns_touched(lane, y, first_column, last_column)
                                                                : std::array{first_column, last_column};
      BlockI xs = x_in_block + first * block_size;
      const BlockI ys = y_in_block + y;
      std::array edges = edge_functions(lane, xs, ys);
      Vec2<BlockF> offset = fragment_center(xs + tile.x, ys + tile.y) - Vec2f(origin_x, origin_y);

      for (int column = first; column <= last; ++column) {
        Mask<BlockF> covered = is_covered(edges);
        if (is_cut) covered = covered && xs >= box.x && xs < box.end_x && ys >= box.y && ys < box.end_y;
        visit(pixel_index(column * block_size, y), covered, depth.from(origin_depth, offset));
        // Both steps are exact, so the values are those of the formulas at the next block.
        unrolled<3>([&](int i) { edges[i] += BlockI(step_x_[i][lane]) << 2; });
        offset.x() += block_size;
        xs += block_size;
      }
    }
  }

 private:
  template <class T>
  using Row = std::array<T, F::size>;

  std::array<BlockI, 3> edge_functions(int lane, const BlockI& xs, const BlockI& ys) const {
    const auto edge = [&](int i) { return xs * step_x_[i][lane] + ys * step_y_[i][lane] + at_origin_[i][lane]; };
    return {edge(0), edge(1), edge(2)};
  }

  /// Tests a whole row of blocks at once, each edge at the corner of the block where it is largest.
  std::array<int, 2> columns_touched(int lane, int y, int first, int last) const {
    std::array edges = edge_functions(lane, lane_numbers<BlockI>() * block_size, y);
    unrolled<3>([&](int i) { edges[i] += (max(step_x_[i][lane], 0) + max(step_y_[i][lane], 0)) * (block_size - 1); });
    const std::uint64_t touched = lane_bits(is_covered(edges));
    return {max(first, std::countr_zero(touched)), min(last, 63 - std::countl_zero(touched))};
  }

  alignas(64) std::array<Row<int>, 3> step_x_, step_y_, at_origin_;
  PixelBox<Row<int>> box_;
  Row<float> area_;
  bool is_cut_ = false;  ///< Whether the viewport or the scissor may run through a block.
};

}  // namespace twinpipe::cpu
