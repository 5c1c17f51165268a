#pragma once

#include "twinpipe/pipeline/stages/fragment_shading.hpp"
#include "twinpipe/pipeline/stages/texture_filtering.hpp"
#include "twinpipe/pipeline/stages/texture_lod.hpp"
#include "twinpipe/pipeline/stages/texture_unit.hpp"

/// The one sampler: GL 4.6 §8.14 "Texture Minification" and §8.15 "Texture Magnification", from coordinates to colours.
/// It takes four registers at a time, whose long chains of arithmetic then overlap.
namespace twinpipe {

template <Lane F>
struct LevelChoice {
  Uint<F> levels;     ///< As select_levels gives them.
  Uint<F> fractions;  ///< As fraction_mask gives it.
};

/// λ ≤ 0 magnifies.
template <Lane F>
LevelChoice<F> choose_levels(const TextureUnit& unit, const F& lambda) {
  const MinFilterRow& minify = describe(unit.sampler.min_filter);
  return {minify.between_levels ? select_levels(lambda, *minify.between_levels, unit.layout->levels - 1) : Uint<F>(0),
          select(lambda > 0.0F, fraction_mask(minify.within_level), fraction_mask(unit.sampler.mag_filter))};
}

/// λbase, from the derivatives of s and of t, each along x and along y.
template <Lane F>
F base_lod(const TextureUnit& unit, const std::array<F, 2>& ds, const std::array<F, 2>& dt) {
  const F width = unit.layout->size.width, height = unit.layout->size.height;
  return base_lod(squared_scale_factor<F>({ds[0] * width, dt[0] * height}, {ds[1] * width, dt[1] * height}));
}

template <QuadLane F>
LevelChoice<F> choose_levels(const TextureUnit& unit, const TextureLookup& lookup, int lane) {
  using enum TextureFunction;
  const Sampler& sampler = unit.sampler;
  const MinFilterRow& minify = describe(sampler.min_filter);
  if (!minify.between_levels && minify.within_level == sampler.mag_filter)
    return {0, fraction_mask(sampler.mag_filter)};

  const auto row = [&](const TextureLookup::Row& values) { return load<F>(&values[lane]); };
  const TextureFunction function = lookup.call.function;
  F base;
  if (function == sample_lod) {
    base = row(lookup.lod);
  } else if (function == sample_gradients) {
    base = base_lod<F>(unit, {row(lookup.ds_dx), row(lookup.ds_dy)}, {row(lookup.dt_dx), row(lookup.dt_dy)});
  } else if (lookup.call.is_divergent) {
    const auto active = load<Int<F>>(&lookup.active[lane]);
    base = base_lod(unit, coarse_derivatives(row(lookup.s), active), coarse_derivatives(row(lookup.t), active));
  } else {
    const PerQuad<F> of_quads = base_lod(unit, coarse_derivatives(row(lookup.s)), coarse_derivatives(row(lookup.t)));
    if (function == sample) {
      const auto choice = choose_levels(unit, level_of_detail(of_quads, PerQuad<F>(0), sampler));
      return {fill_quads(choice.levels), fill_quads(choice.fractions)};
    }
    base = fill_quads(of_quads);
  }
  return choose_levels(unit, level_of_detail(base, function == sample_biased ? row(lookup.lod) : F(0), sampler));
}

/// The 2x2 texels that each lane reads in one level.
template <Lane F>
class Footprints {
 public:
  /// `level` is lanes, or one number for all.
  template <class Level>
  void locate(const TextureUnit& unit, const Vec2<F>& wrapped, const Level& level, const Uint<F>& fractions) {
    const TextureLayout& layout = *unit.layout;
    const auto of_level = [&](const TextureLayout::LevelTable& table) -> Uint<F> {
      if constexpr (is_lanes<Level>)
        return look_up(table, level);
      else
        return table[level];
    };
    const auto i = select_texels(wrapped.x(), as_float(of_level(layout.scaled_width)), fractions, unit.sampler.wrap_s);
    const auto j = select_texels(wrapped.y(), as_float(of_level(layout.scaled_height)), fractions, unit.sampler.wrap_t);
    store(offset_.data(), of_level(layout.border_corner) + j.from_border * layout.pitch + i.from_border);
    store(alpha_.data(), i.weight);
    store(beta_.data(), j.weight);
  }

  /// Whether each quad's footprints are one texel apart, as when a texture is laid over the screen pixel for pixel.
  bool are_adjacent(std::size_t pitch) const {
    const auto offsets = load<Uint<F>>(offset_.data()), lane = lane_numbers<Uint<F>>();
    return all(offsets == shuffle_quads<0, 0, 0, 0>(offsets) + (lane & 1) + select((lane & 2) != 0, Uint<F>(pitch), 0));
  }

  /// The same as `filter`, for adjacent footprints: a quad's sixteen texels lie in three short rows.
  template <class U>
  FineColor<U> filter_adjacent(const std::uint32_t* texels, std::size_t pitch, int lane) const {
    const auto row = [&](int j) {
      return load_quads<U>([&](int quad) { return texels + j * pitch + offset_[lane + 4 * quad]; });
    };
    const U below = row(0), middle = row(1), above = row(2);
    return bilinear_rgba8(shuffle_quads<0, 1, 4, 5>(below, middle), shuffle_quads<1, 2, 5, 6>(below, middle),
                          shuffle_quads<0, 1, 4, 5>(middle, above), shuffle_quads<1, 2, 5, 6>(middle, above),
                          load<U>(&alpha_[lane]), load<U>(&beta_[lane]));
  }

  /// For the lanes of a U, from this one on.
  template <class U>
  FineColor<U> filter(const std::uint32_t* texels, std::size_t pitch, int lane) const {
    const auto [t00, t10] = load_pairs<U>(texels, &offset_[lane]);
    const auto [t01, t11] = load_pairs<U>(texels + pitch, &offset_[lane]);
    return bilinear_rgba8(t00, t10, t01, t11, load<U>(&alpha_[lane]), load<U>(&beta_[lane]));
  }

 private:
  alignas(64) std::array<std::uint32_t, F::size> offset_, alpha_, beta_;
};

/// Stores `color_at(lane)` for one register after the other.
template <QuadLane F, class ColorAt>
void store_colors(TextureLookup& lookup, int first_lane, ColorAt color_at) {
#pragma GCC unroll 1
  for (int lane = 0; lane < F::size; lane += F::width) {
    const auto color = float_from_fine(color_at(lane));
    unrolled<4>([&](int i) { store(&lookup.color[i][first_lane + lane], color[i]); });
  }
}

/// For a sampler that uses no mipmaps, and a lookup with no offset.
template <QuadLane F>
[[gnu::noinline, gnu::flatten]] void sample_level_zero(const TextureUnit& unit, TextureLookup& lookup, int first_lane) {
  const Vec2<F> wrapped{wrap_coordinate(load<F>(&lookup.s[first_lane]), unit.sampler.wrap_s),
                        wrap_coordinate(load<F>(&lookup.t[first_lane]), unit.sampler.wrap_t)};
  Footprints<F> footprints;
  footprints.locate(unit, wrapped, 0, choose_levels<F>(unit, lookup, first_lane).fractions);

  using U = PerQuad<Uint<F>>;
  const std::uint32_t* texels = unit.texels;
  const std::size_t pitch = unit.layout->pitch;
  if constexpr (F::width > 1) {
    if (footprints.are_adjacent(pitch)) {
      store_colors<F>(lookup, first_lane,
                      [&](int lane) { return footprints.template filter_adjacent<U>(texels, pitch, lane); });
      return;
    }
  }
  store_colors<F>(lookup, first_lane, [&](int lane) { return footprints.template filter<U>(texels, pitch, lane); });
}

template <QuadLane F, bool HasOffset>
[[gnu::noinline, gnu::flatten]] void sample_lanes(const TextureUnit& unit, TextureLookup& lookup, int first_lane) {
  const LevelChoice<F> choice = choose_levels<F>(unit, lookup, first_lane);
  const Uint<F> d1 = choice.levels >> filter_weight_bits, weight = choice.levels & (filter_weight_one - 1);
  const auto wrapped_in = [&](const Uint<F>& level) {
    const auto wrap = [&](const TextureLookup::Row& row, int offset, const TextureLayout::LevelTable& sizes,
                          Wrap mode) {
      // Eq. 8.10 adds the offset in texels of the level.
      const F s = load<F>(&row[first_lane]);
      return wrap_coordinate(HasOffset ? s + offset * filter_weight_one / as_float(look_up(sizes, level)) : s, mode);
    };
    return Vec2<F>{wrap(lookup.s, lookup.call.offset_s, unit.layout->scaled_width, unit.sampler.wrap_s),
                   wrap(lookup.t, lookup.call.offset_t, unit.layout->scaled_height, unit.sampler.wrap_t)};
  };
  const Vec2<F> wrapped = wrapped_in(d1);
  Footprints<F> first, second;
  first.locate(unit, wrapped, d1, choice.fractions);
  const bool reads_second = any(weight != 0);
  if (reads_second) second.locate(unit, HasOffset ? wrapped_in(d1 + 1) : wrapped, d1 + 1, choice.fractions);

  using U = PerQuad<Uint<F>>;
  alignas(64) std::array<std::uint32_t, F::size> weights;
  store(weights.data(), weight);
  const std::uint32_t* texels = unit.texels;
  const std::size_t pitch = unit.layout->pitch;
  store_colors<F>(lookup, first_lane, [&](int lane) {
    const FineColor<U> tau1 = first.template filter<U>(texels, pitch, lane);
    // §8.14.3: τ = (1 - frac λ)·τ1 + frac λ·τ2.
    return reads_second ? mix_fine(tau1, second.template filter<U>(texels, pitch, lane), load<U>(&weights[lane]))
                        : tau1;
  });
}

/// GL 4.6 §11.1.3.2 "Texel Fetches". A texel or a level that does not exist reads as zeros.
template <Lane F>
[[gnu::noinline, gnu::flatten]] void fetch_lanes(const TextureUnit& unit, TextureLookup& lookup, int lane) {
  using U = Uint<F>;
  const TextureLayout& layout = *unit.layout;
  const auto integer = [&](const TextureLookup::Row& row, int offset) {
    return as_uint(to_int(load<F>(&row[lane])) + offset);
  };
  const U given_level = integer(lookup.lod, 0), level = min(given_level, layout.levels);
  const auto extent = [&](int base) { return select(level < layout.levels, max(U(base) >> level, 1), 0); };
  const U width = extent(layout.size.width), height = extent(layout.size.height);

  Vec4<F> result = vec4(to_float(as_int(width)), to_float(as_int(height)), 0, 0);
  if (lookup.call.function == TextureFunction::fetch) {
    const U i = integer(lookup.s, lookup.call.offset_s), j = integer(lookup.t, lookup.call.offset_t);
    const Mask<F> exists = i < width && j < height;
    alignas(64) std::array<std::uint32_t, F::size> offsets;
    store(offsets.data(), select(exists, look_up(layout.border_corner, level) + (j + 1) * layout.pitch + (i + 1), 0));
    result = unpack_rgba8(select(exists, load_pairs<U>(unit.texels, offsets.data())[0], 0));
  }
  unrolled<4>([&](int i) { store(&lookup.color[i][lane], result[i]); });
}

/// With registers of this width.
template <int Width>
void sample_texture(const TextureUnit& unit, TextureLookup& lookup) {
  using F = Lanes<float, Width, 4>;
  static_assert(TextureLookup::capacity % F::size == 0);
  // Lanes past the count may hold anything, which the formulas take.
  const TextureCall call = lookup.call;
  if (call.function == TextureFunction::fetch || call.function == TextureFunction::size) {
    for (int lane = 0; lane < lookup.count; lane += Width) fetch_lanes<PerQuad<F>>(unit, lookup, lane);
  } else {
    auto sample = describe(unit.sampler.min_filter).between_levels ? sample_lanes<F, false> : sample_level_zero<F>;
    if (call.offset_s != 0 || call.offset_t != 0) sample = sample_lanes<F, true>;
    for (int lane = 0; lane < lookup.count; lane += F::size) sample(unit, lookup, lane);
  }
}

}  // namespace twinpipe
