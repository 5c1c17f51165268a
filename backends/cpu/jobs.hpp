#pragma once

#include "twinpipe/backends/cpu/arena.hpp"
#include "twinpipe/backends/host/host_texture.hpp"
#include "twinpipe/pipeline/ir/code.hpp"
#include "twinpipe/pipeline/shader/invocation.hpp"
#include "twinpipe/pipeline/stages/clipping.hpp"
#include "twinpipe/pipeline/stages/interpolation.hpp"

/// What the scheduler hands to the kernels, and they to each other.
namespace twinpipe::cpu {

inline constexpr int tile_bits = 6;
inline constexpr int tile_size = 1 << tile_bits;

/// No instruction set has more lanes in a register.
inline constexpr int widest_register = 16;

constexpr std::size_t round_up(std::size_t count, std::size_t step) { return (count + step - 1) / step * step; }

struct VertexArray {
  VertexAttribute attribute;
  std::span<const std::byte> buffer;
};

/// When a draw's fragments are shaded.
enum class Schedule {
  never,         ///< It writes depth alone.
  once_visible,  ///< Its colour replaces the old one, so only the last fragment to pass at each pixel counts.
  after_depth,   ///< Each fragment that passes the depth test, in order.
  before_depth,  ///< The shader decides what the depth test sees.
};

/// A draw, or a piece of a long one, with all its state.
struct DrawJob {
  RenderState state;  ///< With the depth test off if there is no depth buffer.
  ViewportTransform viewport;
  ClipVolume volume;
  Rect bounds;
  Schedule schedule{};
  std::uint32_t writable_color;  ///< 0 if there is no colour buffer.

  const ProgramInterface* interface;
  ShaderCode code;
  ShaderInputs inputs;
  int varying_count;
  Qualifiers qualifiers;

  std::span<const VertexArray> arrays{};
  const std::byte* indices = nullptr;  ///< From the draw's first index on, or null.
  IndexType index_type{};
  std::uint32_t first = 0;  ///< The draw's first vertex, if it has no indices.
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;

  /// Usually the vertices from `first_vertex` on are shaded once each. If the indices are far apart, each corner of
  /// each triangle is shaded instead.
  bool shades_corners = false;
  std::uint32_t first_vertex = 0;
  std::uint32_t record_count = 0;
  /// For each shaded vertex, the clip position and then the varyings, padded to a multiple of four floats.
  float* records = nullptr;

  std::uint32_t record_floats() const { return static_cast<std::uint32_t>(4 + round_up(varying_count, 4)); }
};

/// Some of a draw's records, or some of its triangles counted from `first_triangle`.
struct Slice {
  const DrawJob* draw;
  std::uint32_t begin, end;
};

/// The records of a triangle that needs no clipping, or no more.
using Corners = std::array<const float*, 3>;

/// Consecutive triangles of one draw that may touch one tile.
struct Run {
  const Corners* triangles;
  const DrawJob* draw;
  std::uint32_t count;
  std::uint32_t tile;
};

/// One binning task's runs for one tile.
struct Bin {
  const Run* runs;
  std::uint32_t count;
  std::uint32_t tile;
};

struct Binned {
  std::span<const Bin> bins{};
  std::optional<Slice> rest{};  ///< Where the task stopped, if its bins grew too large.
};

struct TileGrid {
  int columns = 0, rows = 0;

  TileGrid() = default;
  explicit TileGrid(Size size)
      : columns((size.width + tile_size - 1) / tile_size), rows((size.height + tile_size - 1) / tile_size) {}

  std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }
  Rect pixels(std::uint32_t tile) const {
    return {static_cast<int>(tile) % columns * tile_size, static_cast<int>(tile) / columns * tile_size, tile_size,
            tile_size};
  }
};

struct ClearJob {
  Rect region;
  std::uint32_t value;
  std::uint32_t writable;
};

struct Attachment {
  TexelStore* texels = nullptr;
  std::vector<ClearJob> clears;      ///< They come before all the batch's draws.
  const ReadPixels* read = nullptr;  ///< If set, each tile is copied out while it is still in the cache.
};

struct TileJob {
  Rect pixels;  ///< Cut to the target.
  const Attachment& color;
  const Attachment& depth;
  std::span<const Bin> bins;  ///< In the order of drawing.
};

/// What one thread keeps from task to task.
struct Worker {
  Arena arena;  ///< Holds the results of binning until the batch ends.
  std::vector<Run> runs;
  std::vector<std::uint32_t> runs_in_tile;  ///< All zeros between tasks.
  HostMemory scratch;                       ///< Of Kernels::scratch_bytes.
};

/// The code that is compiled once for each instruction set.
struct Kernels {
  int register_width;
  std::size_t scratch_bytes;
  void (*shade_vertices)(const Slice& records, Worker&);
  Binned (*bin_triangles)(std::span<const Slice> triangles, const TileGrid&, Worker&);
  void (*render_tile)(const TileJob&, Worker&);
  void (*sample)(const TextureUnit&, TextureLookup&);
  ir::Entry interpret;  ///< For a multiple of `register_width` invocations.
  /// The lowest and the highest.
  std::array<std::uint32_t, 2> (*index_range)(const std::byte* indices, IndexType, std::size_t count);
};

const Kernels& kernels_for(Isa isa);

}  // namespace twinpipe::cpu
