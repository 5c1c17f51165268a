#include "twinpipe/backends/cpu/kernels/tile.hpp"
#include "twinpipe/pipeline/stages/blending.hpp"
#include "twinpipe/pipeline/stages/depth_test.hpp"

namespace twinpipe::cpu {
namespace {

constexpr std::uint64_t every_lane = (std::uint64_t{1} << F::size) - 1;

Vec4<F> shaded_color(const FragmentBatch& batch, std::size_t lane) {
  return generate_vector<4>([&](int i) { return load<F>(&batch.color[i][lane]); });
}

/// The places in a tile buffer of a register's worth of quads. Two of them may be the same.
class QuadPlaces {
 public:
  /// Only the first `count` are live.
  QuadPlaces(const std::uint32_t* quads, std::size_t count) {
    unrolled<quads_per_register>([&](int i) {
      pixels_[i] = item::pixel(quads[i]);
      covered_ |= std::uint64_t{item::mask(quads[i])} << (4 * i);
    });
    if (count < quads_per_register) covered_ &= (std::uint64_t{1} << (4 * count)) - 1;
  }

  std::uint64_t covered() const { return covered_; }

  bool has_repeats() const {
    bool repeats = false;
    for (int i = 1; i < quads_per_register; ++i) {
      for (int j = 0; j < i; ++j) repeats |= pixels_[i] == pixels_[j];
    }
    return repeats;
  }

  U read(const TileBuffer& buffer) const {
    return load_quads<U>([&](int i) { return &buffer[pixels_[i]]; });
  }

  /// Writes the lanes whose bit is set, quad after quad.
  void write(TileBuffer& buffer, const U& values, std::uint64_t lanes) const {
    if (lanes == every_lane) {
      store_quads([&](int i) { return &buffer[pixels_[i]]; }, values);
      return;
    }
    using QuadU = Lanes<std::uint32_t, 4, 1>;
    alignas(64) std::array<std::uint32_t, F::size> words;
    store(words.data(), values);
    unrolled<quads_per_register>([&](std::size_t i) {
      const auto is_set = (QuadU(lanes) & (QuadU(1U << (4 * i)) << lane_numbers<QuadU>())) != 0;
      store(&buffer[pixels_[i]], select(is_set, load<QuadU>(&words[4 * i]), load<QuadU>(&buffer[pixels_[i]])));
    });
  }

 private:
  std::array<std::uint32_t, quads_per_register> pixels_{};
  std::uint64_t covered_ = 0;
};

/// Discards, tests and writes depth, for a draw whose shader comes first. Returns the lanes that go on.
std::uint64_t test_late(const Tile& tile, const DrawJob& draw, const QuadPlaces& places, std::size_t lane,
                        std::uint64_t live) {
  const FragmentBatch& batch = tile.scratch.fragments;
  if (draw.interface->may_discard) live &= lane_bits(load<I>(&batch.discarded[lane]) == 0);
  const DepthState& state = draw.state.depth;
  if (!state.test) return live;
  const I incoming = stored_depth(
      load<F>(draw.interface->writes_depth ? &batch.depth[lane] : &batch.frag_coord[2][lane]), tile.depth_format);
  live &= lane_bits(passes_depth_test(state.compare, incoming, as_int(places.read(tile.scratch.depth))));
  if (state.write) places.write(tile.scratch.depth, as_uint(incoming), live);
  return live;
}

void write_in_order(const Tile& tile, const DrawJob& draw, const BlendState& blending,
                    std::span<const std::uint32_t> quads) {
  Scratch& scratch = tile.scratch;
  const bool tests_late = draw.schedule == Schedule::before_depth;
  const std::uint32_t writable = draw.writable_color;
  for (std::size_t i = 0; i < quads.size(); i += quads_per_register) {
    const QuadPlaces places(&quads[i], quads.size() - i);
    // A quad must see what an earlier one at its place wrote, so then they take turns.
    const int lanes_a_turn = places.has_repeats() ? 4 : F::size;
    for (int first = 0; first < F::size; first += lanes_a_turn) {
      std::uint64_t live = places.covered() & (((std::uint64_t{1} << lanes_a_turn) - 1) << first);
      if (tests_late) live = test_late(tile, draw, places, 4 * i, live);
      if (writable == 0) continue;
      const U before = places.read(scratch.color);
      const U blended = pack_rgba8(blend(blending, shaded_color(scratch.fragments, 4 * i), unpack_rgba8(before)));
      places.write(scratch.color, masked_write(blended, before, writable), live);
    }
  }
}

/// The usual blend states get loops of their own, with the state folded in.
template <const BlendState& blending>
[[gnu::noinline, gnu::flatten]] void write_in_order(const Tile tile, const DrawJob& draw,
                                                    std::span<const std::uint32_t> quads) {
  write_in_order(tile, draw, blending, quads);
}

[[gnu::noinline, gnu::flatten]] void write_with_any_blending(const Tile tile, const DrawJob& draw,
                                                             std::span<const std::uint32_t> quads) {
  write_in_order(tile, draw, BlendState(draw.state.blend), quads);
}

constexpr BlendState no_blending{};
/// What glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA) sets.
constexpr BlendState classic_blending{.enabled = true, .color = alpha_blending.color, .alpha = alpha_blending.color};

template <const BlendState&... usual>
void write_with_blending(const Tile& tile, const DrawJob& draw, std::span<const std::uint32_t> quads) {
  const BlendState& state = draw.state.blend.enabled ? draw.state.blend : no_blending;
  if (!((state == usual && (write_in_order<usual>(tile, draw, quads), true)) || ...))
    write_with_any_blending(tile, draw, quads);
}

[[gnu::noinline, gnu::flatten]] void replace_quads(Scratch& scratch, std::span<const std::uint32_t> quads) {
  for (std::size_t i = 0; i < quads.size(); i += quads_per_register) {
    const QuadPlaces places(&quads[i], quads.size() - i);
    places.write(scratch.color, pack_rgba8(shaded_color(scratch.fragments, 4 * i)), places.covered());
  }
}

}  // namespace

void write_quads(const Tile& tile, const DrawJob& draw, std::span<const std::uint32_t> quads) {
  if (draw.schedule == Schedule::once_visible)
    replace_quads(tile.scratch, quads);
  else
    write_with_blending<no_blending, alpha_blending, classic_blending, premultiplied_blending, additive_blending>(
        tile, draw, quads);
}

[[gnu::flatten]] void write_pixels(const Tile& tile, std::span<const std::uint32_t> pixels) {
  Scratch& scratch = tile.scratch;
  BatchRow<std::uint32_t> packed;
  for (std::size_t lane = 0; lane < pixels.size(); lane += F::size)
    store(&packed[lane], pack_rgba8(shaded_color(scratch.fragments, lane)));
  for (std::size_t i = 0; i < pixels.size(); ++i) scratch.color[item::pixel(pixels[i])] = packed[i];
}

}  // namespace twinpipe::cpu
