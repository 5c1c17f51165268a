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

template <QuadLane F>
LevelChoice<F> choose_levels(const TextureUnit& unit, const TextureLookup& lookup, int lane) {
  const Sampler& sampler = unit.sampler;
  const MinFilterRow& minify = describe(sampler.min_filter);
  if (!minify.between_levels && minify.within_level == sampler.mag_filter)
    return {0, fraction_mask(sampler.mag_filter)};
  if (lookup.lod_source == LodSource::given)
    return choose_levels(unit, level_of_detail(load<F>(&lookup.lod[lane]), F(0), sampler));

  using Q = PerQuad<F>;
  const auto [ds_dx, ds_dy] = coarse_derivatives(load<F>(&lookup.s[lane]));
  const auto [dt_dx, dt_dy] = coarse_derivatives(load<F>(&lookup.t[lane]));
  const Q width = unit.layout->size.width, height = unit.layout->size.height;
  const Q base = base_lod(squared_scale_factor<Q>({ds_dx * width, dt_dx * height}, {ds_dy * width, dt_dy * height}));
  if (lookup.lod_source == LodSource::biased_derivatives) {
    return choose_levels(unit, level_of_detail(fill_quads(base), load<F>(&lookup.lod[lane]), sampler));
  }
  const LevelChoice<Q> of_quads = choose_levels(unit, level_of_detail(base, Q(0), sampler));
  return {fill_quads(of_quads.levels), fill_quads(of_quads.fractions)};
}

/// The 2x2 texels that each lane reads in one level.
template <Lane F>
class Footprints {
 public:
  void locate(const TextureUnit& unit, const Vec2<F>& wrapped, const Uint<F>& level, const Uint<F>& fractions) {
    const TextureLayout& layout = *unit.layout;
    const auto i =
        select_texels(wrapped.x(), as_float(look_up(layout.scaled_width, level)), fractions, unit.sampler.wrap_s);
    const auto j =
        select_texels(wrapped.y(), as_float(look_up(layout.scaled_height, level)), fractions, unit.sampler.wrap_t);
    store(offset_.data(), look_up(layout.border_corner, level) + j.from_border * layout.pitch + i.from_border);
    store(alpha_.data(), i.weight);
    store(beta_.data(), j.weight);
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

template <QuadLane F>
void sample_lanes(const TextureUnit& unit, TextureLookup& lookup, int first_lane) {
  const LevelChoice<F> choice = choose_levels<F>(unit, lookup, first_lane);
  const Uint<F> d1 = choice.levels >> filter_weight_bits, weight = choice.levels & (filter_weight_one - 1);
  const Vec2<F> wrapped{wrap_coordinate(load<F>(&lookup.s[first_lane]), unit.sampler.wrap_s),
                        wrap_coordinate(load<F>(&lookup.t[first_lane]), unit.sampler.wrap_t)};
  Footprints<F> first, second;
  first.locate(unit, wrapped, d1, choice.fractions);
  const bool reads_second = any(weight != 0);
  if (reads_second) second.locate(unit, wrapped, d1 + 1, choice.fractions);

  using U = PerQuad<Uint<F>>;
  alignas(64) std::array<std::uint32_t, F::size> weights;
  store(weights.data(), weight);
  const std::uint32_t* texels = unit.texels;
  const std::size_t pitch = unit.layout->pitch;
#pragma GCC unroll 1
  for (int lane = 0; lane < F::size; lane += U::size) {
    FineColor<U> tau = first.template filter<U>(texels, pitch, lane);
    // §8.14.3: τ = (1 - frac λ)·τ1 + frac λ·τ2.
    if (reads_second) tau = mix_fine(tau, second.template filter<U>(texels, pitch, lane), load<U>(&weights[lane]));
    const auto color = float_from_fine(tau);
    unrolled<4>([&](int i) { store(&lookup.color[i][first_lane + lane], color[i]); });
  }
}

/// With registers of this width.
template <int Width>
[[gnu::flatten]] void sample_texture(const TextureUnit& unit, TextureLookup& lookup) {
  using F = Lanes<float, Width, 4>;
  for (int lane = lookup.count; lane % F::size != 0; ++lane) lookup.s[lane] = lookup.t[lane] = lookup.lod[lane] = 0;
  for (int lane = 0; lane < lookup.count; lane += F::size) sample_lanes<F>(unit, lookup, lane);
}

}  // namespace twinpipe
