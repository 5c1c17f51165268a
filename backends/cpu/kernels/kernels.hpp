#pragma once

#include "twinpipe/backends/cpu/jobs.hpp"
#include "twinpipe/pipeline/lanes/memory.hpp"

/// This folder is compiled once for each instruction set. It schedules the formulas of pipeline/stages over registers.
namespace twinpipe::cpu {

using F = Native;
using I = Int<F>;
using U = Uint<F>;

inline constexpr int shader_step = invocations_per_step(F::width);

/// See Kernels.
void shade_vertices(const Slice& records, Worker& worker);
Binned bin_triangles(std::span<const Slice> triangles, const TileGrid& grid, Worker& worker);
void render_tile(const TileJob& job, Worker& worker);
bool interpret(const ir::Function& function, const ShaderInputs& inputs, void* batch, int count, void* scratch);

/// A register's worth of triangles' positions. `corner(lane, k)` gives the record of a triangle's corner k.
template <class Corner>
ClipTriangle<F> gather_positions(Corner corner) {
  const auto position = [&](int k) {
    const auto [x, y, z, w] = gather4<F>([&](int lane) { return corner(lane, k); });
    return Vec4<F>{x, y, z, w};
  };
  return {position(0), position(1), position(2)};
}

}  // namespace twinpipe::cpu
