#pragma once

#include "twinpipe/pipeline/lanes/memory.hpp"
#include "twinpipe/pipeline/stages/fragment_shading.hpp"
#include "twinpipe/pipeline/stages/texture_filtering.hpp"
#include "twinpipe/pipeline/stages/texture_lod.hpp"
#include "twinpipe/pipeline/stages/texture_unit.hpp"

/// The one sampler: GL 4.6 §8.14 "Texture Minification" and §8.15 "Texture Magnification", from coordinates to colours.
namespace twinpipe {

/// The 2x2 texels that each lane of a lookup reads in one level.
struct Footprints {
  using Row = std::array<std::uint32_t, TextureLookup::capacity>;

  alignas(64) Row offset, alpha, beta;

  template <Lane F>
  void locate(int lane, const TextureUnit& unit, const Vec2<F>& wrapped, const Uint<F>& level,
              const Mask<F>& is_linear) {
    const TextureLayout& layout = *unit.layout;
    const auto i =
        select_texels(wrapped.x(), as_float(look_up(layout.scaled_width, level)), is_linear, unit.sampler.wrap_s);
    const auto j =
        select_texels(wrapped.y(), as_float(look_up(layout.scaled_height, level)), is_linear, unit.sampler.wrap_t);
    store(&offset[lane], look_up(layout.border_corner, level) + j.from_border * layout.pitch + i.from_border);
    store(&alpha[lane], i.weight);
    store(&beta[lane], j.weight);
  }

  template <class U>
  FineColor<U> filter(int lane, const TextureUnit& unit) const {
    const auto [t00, t10] = load_pairs<U>(unit.texels, &offset[lane]);
    const auto [t01, t11] = load_pairs<U>(unit.texels + unit.layout->pitch, &offset[lane]);
    return bilinear_rgba8(t00, t10, t01, t11, load<U>(&alpha[lane]), load<U>(&beta[lane]));
  }
};

template <QuadLane F>
F lookup_lod(const TextureUnit& unit, const TextureLookup& lookup, int lane) {
  if (lookup.lod_source == LodSource::given) return level_of_detail(load<F>(&lookup.lod[lane]), F(0), unit.sampler);
  const F u = load<F>(&lookup.s[lane]) * unit.layout->size.width,
          v = load<F>(&lookup.t[lane]) * unit.layout->size.height;
  const F base = base_lod(squared_scale_factor<F>({dfdx_coarse(u), dfdx_coarse(v)}, {dfdy_coarse(u), dfdy_coarse(v)}));
  const F bias = lookup.lod_source == LodSource::biased_derivatives ? load<F>(&lookup.lod[lane]) : F(0);
  return level_of_detail(base, bias, unit.sampler);
}

/// All addresses are worked out before any texel is read, so that the loads need not wait for each other.
template <QuadLane F>
[[gnu::flatten]] void sample_texture(const TextureUnit& unit, TextureLookup& lookup) {
  using U = Uint<F>;
  const Sampler& sampler = unit.sampler;
  const MinFilterRow& minify = describe(sampler.min_filter);
  const bool needs_lod = minify.between_levels || minify.within_level != sampler.mag_filter;
  const Mask<F> minifies_linearly = minify.within_level == Filter::linear;
  const Mask<F> magnifies_linearly = sampler.mag_filter == Filter::linear;

  Footprints first, second;
  alignas(64) Footprints::Row second_weight;
  std::array<bool, TextureLookup::capacity / F::size> reads_second{};

  for (int lane = 0; lane < lookup.count; lane += F::size) {
    const F lambda = needs_lod ? lookup_lod<F>(unit, lookup, lane) : F(0);
    const Mask<F> is_minified = lambda > 0.0F;
    const Mask<F> is_linear = (is_minified && minifies_linearly) || (!is_minified && magnifies_linearly);
    const U levels =
        minify.between_levels ? select_levels(lambda, *minify.between_levels, unit.layout->levels - 1) : U(0);
    const U d1 = levels >> filter_weight_bits, weight = levels & (filter_weight_one - 1);
    const Vec2<F> wrapped{wrap_coordinate(load<F>(&lookup.s[lane]), sampler.wrap_s),
                          wrap_coordinate(load<F>(&lookup.t[lane]), sampler.wrap_t)};
    first.locate(lane, unit, wrapped, d1, is_linear);
    if (any(weight != 0)) {
      reads_second[lane / F::size] = true;
      second.locate(lane, unit, wrapped, d1 + 1, is_linear);
      store(&second_weight[lane], weight);
    }
  }

  for (int lane = 0; lane < lookup.count; lane += F::size) {
    FineColor<U> tau = first.filter<U>(lane, unit);
    // §8.14.3: τ = (1 - frac λ)·τ1 + frac λ·τ2.
    if (reads_second[lane / F::size]) tau = mix_fine(tau, second.filter<U>(lane, unit), load<U>(&second_weight[lane]));
    const Vec4<F> color = float_from_fine(tau);
    unrolled<4>([&](int i) { store(&lookup.color[i][lane], color[i]); });
  }
}

}  // namespace twinpipe
