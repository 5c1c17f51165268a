#include "twinpipe/tools/judge/expectation.hpp"

#include "twinpipe/tools/scene/player.hpp"

namespace twinpipe {
namespace {

/// Both sides may round to either neighbouring byte, in the store and again in a blend: GL 4.6 §2.3.5.2.
constexpr int rounding_tolerance = 2;
/// A filter's weights have 8 bits, and are rounded on both sides: up to 1/255 for each of a texture's two axes.
constexpr int filter_tolerance = 2;

struct LodVariant {
  float bias;
  bool whole_level;
};

/// Snapping moves a sample by up to 1/256 pixel. From 4 texels a pixel on, that can change it by the whole tolerance.
constexpr float aliasing_lod = 2;

/// GL 4.6 §8.14.1 lets the scale factor be 1/√2 to 2 times the ideal, which moves the level of detail by -1/2 to +1.
/// Colour is linear between levels, so its extremes lie at those two ends, or on one of the whole levels between them.
constexpr std::array<LodVariant, 4> lod_variants{{{-0.5F, false}, {1, false}, {0, true}, {0.5F, true}}};

MinFilter min_filter_of(Filter within_level, Filter between_levels) {
  return std::ranges::find_if(enum_table<MinFilter>,
                              [&](const MinFilterRow& row) {
                                return row.within_level == within_level && row.between_levels == between_levels;
                              })
      ->value;
}

void vary(Sampler& sampler, LodVariant variant) {
  const MinFilterRow& filter = describe(sampler.min_filter);
  sampler.lod_bias += variant.bias;
  if (variant.whole_level && filter.between_levels) {
    sampler.min_filter = min_filter_of(filter.within_level, Filter::nearest);
  }
}

/// Renders with `change` applied to each binding, and leaves the scene as it was.
template <class Change>
Image render_changed(Device& device, Scene& scene, const Change& change) {
  std::vector<SceneCommand> original = scene.commands;
  for (SceneCommand& command : scene.commands) {
    if (auto* draw = std::get_if<SceneDraw>(&command)) std::ranges::for_each(draw->textures, change);
  }
  Image picture = render(device, scene);
  scene.commands = std::move(original);
  return picture;
}

void include_lod_variants(Device& device, Scene& scene, Grid<ColorRange>& ranges) {
  for (const LodVariant variant : lod_variants) {
    const Image picture = render_changed(device, scene, [&](SceneBinding& binding) { vary(binding.sampler, variant); });
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) ranges.pixels[i].include(picture.pixels[i]);
  }
}

/// Changes the result only where it jumps with the sample's position: with nearest texels, or far below a texture's
/// resolution with no mipmaps.
void remove_aliasing(SceneBinding& binding) {
  Sampler& sampler = binding.sampler;
  const std::optional<Filter> between_levels = describe(sampler.min_filter).between_levels;
  sampler.mag_filter = Filter::linear;
  if (between_levels) {
    sampler.min_filter = min_filter_of(Filter::linear, *between_levels);
  } else if (std::holds_alternative<TextureId>(binding.source)) {
    sampler.min_filter = MinFilter::linear_mipmap_linear;
    sampler.lod_bias -= aliasing_lod;
  } else {
    sampler.min_filter = MinFilter::linear;
  }
}

/// An aliased pixel may show a nearby texel, for which the colours of its neighbours stand.
void include_aliasing(Device& device, Scene& scene, Expectation& expectation) {
  for (SceneTexture& texture : scene.textures) texture.mipmaps = Mipmaps::generate;
  const Image smooth = render_changed(device, scene, remove_aliasing);
  const Image& picture = expectation.picture;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      if (color_distance(smooth.at(x, y), picture.at(x, y)) <= expectation.tolerance) continue;
      const Rect near = intersection(whole(picture.size), {x - 1, y - 1, 3, 3});
      for (int v = near.y; v < near.end_y(); ++v) {
        for (int u = near.x; u < near.end_x(); ++u) expectation.ranges.at(x, y).include(picture.at(u, v));
      }
    }
  }
}

Rgba8 mean_color(const Image& image) {
  Rgba8 mean;
  for (const Channel channel : channels) {
    std::size_t sum = 0;
    for (const Rgba8& pixel : image.pixels) sum += pixel.*channel;
    mean.*channel = static_cast<std::uint8_t>(sum / image.pixels.size());
  }
  return mean;
}

Expectation exactly(Image picture) {
  Expectation expectation{
      .regions = RegionMap(picture.size), .ranges = Grid<ColorRange>(picture.size), .tolerance = rounding_tolerance};
  std::ranges::transform(picture.pixels, expectation.ranges.pixels.begin(),
                         [](Rgba8 color) { return ColorRange{color, color}; });
  expectation.picture = std::move(picture);
  return expectation;
}

/// The picture, with the edges that its depth shows.
Expectation render_with_depth(Device& device, const Scene& scene) {
  ScenePlayer player(device, scene);
  player.play();
  const Target& target = player.target();
  Expectation expectation = exactly(device.read_color(target));
  if (target.depth) mark_depth_edges(device.read_depth(target), target.depth.desc().format, expectation.regions);
  return expectation;
}

bool has_texture_detail(const Scene& scene) {
  return scene.targets.size() > 1 ||
         std::ranges::any_of(scene.textures, [](const SceneTexture& t) { return t.image.size.area() > 1; });
}

}  // namespace

Expectation expect_scene(Device& device, const Scene& scene) {
  Expectation expectation = render_with_depth(device, scene);
  if (!has_texture_detail(scene)) {
    mark_color_edges(expectation.picture, expectation.regions);
    return expectation;
  }
  expectation.tolerance += filter_tolerance;
  Scene variant = scene;
  include_lod_variants(device, variant, expectation.ranges);
  include_aliasing(device, variant, expectation);

  // With plain textures, the steps in colour that remain are those of the geometry, blended and off-screen included.
  for (SceneTexture& texture : variant.textures) texture.image = Image({1, 1}, mean_color(texture.image));
  mark_color_edges(render(device, variant), expectation.regions);
  return expectation;
}

Expectation expect_picture(Image picture) {
  Expectation expectation = exactly(std::move(picture));
  mark_color_edges(expectation.picture, expectation.regions);
  return expectation;
}

}  // namespace twinpipe
