#include "twinpipe/backends/cpu/kernels/tile.hpp"
#include "twinpipe/pipeline/stages/face_culling.hpp"
#include "twinpipe/pipeline/stages/fragment_shading.hpp"
#include "twinpipe/pipeline/stages/interpolation.hpp"

namespace twinpipe::cpu {
namespace {

/// Loads four floats of each lane's triangle into four registers, where a register holds fragments of `Triangles`
/// triangles: one for all, one for each quad or one for each lane.
template <int Triangles, class Address>
std::array<F, 4> spread(Address address) {
  if constexpr (Triangles == 1) {
    const float* values = address(0);
    return {values[0], values[1], values[2], values[3]};
  } else if constexpr (Triangles == quads_per_register) {
    const F values = load_quads<F>(address);
    return {shuffle_quads<0, 0, 0, 0>(values), shuffle_quads<1, 1, 1, 1>(values), shuffle_quads<2, 2, 2, 2>(values),
            shuffle_quads<3, 3, 3, 3>(values)};
  } else {
    return gather4<F>(address);
  }
}

/// Fills one register of the batch. `items` names the triangles, and `pixel` is each lane's index in the tile.
template <int Triangles>
void interpolate_register(const Tile& tile, const DrawJob& draw, const std::uint32_t* items, const I& pixel, int lane) {
  std::array<const TriangleSetup*, Triangles> setups{};
  unrolled<Triangles>([&](int i) { setups[i] = &tile.scratch.triangles[item::triangle(items[i])]; });
  const auto [x, y, z_along_x, z_along_y] =
      spread<Triangles>([&](int i) { return setups[i]->origin_and_depth_gradient.data(); });
  const auto [b_along_x, b_along_y, c_along_x, c_along_y] =
      spread<Triangles>([&](int i) { return setups[i]->barycentric_planes.data(); });
  const auto [wa, wb, wc, z] = spread<Triangles>([&](int i) { return setups[i]->inverse_w_and_depth.data(); });

  const Vec2<F> center = fragment_center(column_of(pixel) + tile.pixels.x, row_of(pixel) + tile.pixels.y);
  const Vec2<F> offset{center.x() - x, center.y() - y};
  const BarycentricPlanes<F> planes{{b_along_x, b_along_y}, {c_along_x, c_along_y}};
  const Vec3<F> barycentric = barycentric_coordinates(planes, offset);
  const Vec3<F> inverse_w{wa, wb, wc};
  const Vec3<F> weights = perspective_weights(barycentric, inverse_w);

  FragmentBatch& batch = tile.scratch.fragments;
  if (draw.interface->uses_fragment_builtins || draw.schedule == Schedule::before_depth) {
    const Vec4<F> coordinate =
        fragment_coordinate(center, Gradient<F>{z_along_x, z_along_y}.from(z, offset), barycentric, inverse_w);
    unrolled<4>([&](int i) { store(&batch.frag_coord[i][lane], coordinate[i]); });
    store(&batch.is_outside[lane], select(is_clearly_outside(planes, offset), I(1), I(0)));
    const F area = generate_lanes<F>([&](int i) { return setups[i * Triangles / F::size]->area; });
    store(&batch.front_facing[lane], select(is_front_facing(area, F(front_sign(draw.state))), I(1), I(0)));
  }
  const auto interpolate_varyings = [&](auto qualifier_of) {
    for (int first = 0, count = draw.varying_count; first < count; first += 4) {
      const auto corner = [&](int k) {
        return spread<Triangles>([&](int i) { return setups[i]->corners[k] + 4 + first; });
      };
      const std::array<F, 4> a = corner(0), b = corner(1), c = corner(2);
      unrolled<4>([&](int i) {
        if (first + i >= count) return;
        store(&batch.varyings[first + i][lane],
              interpolate(qualifier_of(first + i), barycentric, weights, a[i], b[i], c[i]));
      });
    }
  };
  if (std::cmp_equal(draw.qualifiers.smooth_end, draw.varying_count))
    interpolate_varyings([](int) { return Interpolation::smooth; });
  else
    interpolate_varyings([&](int component) { return draw.qualifiers[component]; });
}

[[gnu::noinline, gnu::flatten]] void interpolate_quads(const Tile tile, const DrawJob& draw, const std::uint32_t* quads,
                                                       int lanes) {
  for (int lane = 0; lane < lanes; lane += F::size, quads += quads_per_register) {
    const U items = load_one_per_quad<U>(quads);
    const I pixel = as_int(item::pixel(items) | (lane_numbers<U>() & 3U));
    std::uint32_t differences = 0;
    unrolled<quads_per_register>([&](int i) { differences |= quads[i] ^ quads[0]; });
    if (item::triangle(differences) == 0)
      interpolate_register<1>(tile, draw, quads, pixel, lane);
    else
      interpolate_register<quads_per_register>(tile, draw, quads, pixel, lane);
  }
}

[[gnu::noinline, gnu::flatten]] void interpolate_pixels(const Tile tile, const DrawJob& draw,
                                                        const std::uint32_t* pixels, int lanes) {
  for (int lane = 0; lane < lanes; lane += F::size) {
    interpolate_register<F::size>(tile, draw, pixels + lane, as_int(item::pixel(load<U>(pixels + lane))), lane);
  }
}

/// Cuts a list of items, each `LanesPerItem` invocations, into batches. The last is padded with copies of its last
/// item.
template <int LanesPerItem, class Interpolate, class Write>
void shade_in_batches(const Tile& tile, const DrawJob& draw, std::span<std::uint32_t> items,
                      Interpolate interpolate_items, Write write) {
  constexpr std::size_t per_batch = batch_capacity / LanesPerItem;
  const std::size_t per_step = draw.code.fragment_step / LanesPerItem;
  std::fill_n(items.data() + items.size(), shader_step / LanesPerItem, items.back());
  FragmentBatch& batch = tile.scratch.fragments;
  const bool reads_inputs =
      draw.varying_count > 0 || draw.interface->uses_fragment_builtins || draw.schedule == Schedule::before_depth;
  for (std::size_t first = 0; first < items.size(); first += per_batch) {
    const std::span<const std::uint32_t> part = items.subspan(first, min(per_batch, items.size() - first));
    batch.count = static_cast<int>(round_up(part.size(), per_step) * LanesPerItem);
    if (reads_inputs) interpolate_items(tile, draw, part.data(), batch.count);
    draw.code.fragment(draw.inputs, batch);
    write(part);
  }
}

/// Whether so many of the quads' pixels are helpers that it pays to shade the others one by one.
bool is_sparse(std::span<const std::uint32_t> quads) {
  std::size_t pixels = 0;
  for (const std::uint32_t quad : quads)
    pixels += (quad & 1) + ((quad >> 1) & 1) + ((quad >> 2) & 1) + ((quad >> 3) & 1);
  return pixels < 2 * quads.size();
}

[[gnu::flatten]] std::span<std::uint32_t> list_pixels(std::span<std::uint32_t> quads, ItemList& pixels) {
  std::fill_n(quads.data() + quads.size(), quads_per_register, 0);
  const U corner = lane_numbers<U>() & 3U;
  std::size_t count = 0;
  for (std::size_t i = 0; i < quads.size(); i += quads_per_register) {
    const U items = load_one_per_quad<U>(&quads[i]);
    count +=
        compress(&pixels[count], items | item::make(U(0), corner, U(0)), lane_bits((items & (U(1) << corner)) != 0));
  }
  return {pixels.data(), count};
}

}  // namespace

void shade_quads(const Tile& tile, const DrawJob& draw, std::span<std::uint32_t> quads) {
  shade_in_batches<4>(tile, draw, quads, interpolate_quads,
                      [&](std::span<const std::uint32_t> part) { write_quads(tile, draw, part); });
}

void shade_visible_quads(const Tile& tile, const DrawJob& draw, std::span<std::uint32_t> quads) {
  if (draw.interface->uses_derivatives || !is_sparse(quads)) {
    shade_quads(tile, draw, quads);
  } else {
    shade_in_batches<1>(tile, draw, list_pixels(quads, tile.scratch.pixels), interpolate_pixels,
                        [&](std::span<const std::uint32_t> part) { write_pixels(tile, part); });
  }
}

}  // namespace twinpipe::cpu
