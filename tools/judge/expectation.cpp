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

/// GL 4.6 §8.14.1 lets the scale factor be 1/√2 to 2 times the ideal, which moves the level of detail by -1/2 to +1.
/// Colour is linear between levels, so its extremes lie at those two ends, or on one of the whole levels between them.
constexpr std::array<LodVariant, 4> lod_variants{{{-0.5F, false}, {1, false}, {0, true}, {0.5F, true}}};

Sampler vary(Sampler sampler, LodVariant variant) {
  sampler.lod_bias += variant.bias;
  if (variant.whole_level && describe(sampler.min_filter).between_levels) {
    const bool linear = describe(sampler.min_filter).within_level == Filter::linear;
    sampler.min_filter = linear ? MinFilter::linear_mipmap_nearest : MinFilter::nearest_mipmap_nearest;
  }
  return sampler;
}

std::vector<Sampler*> samplers_in(Scene& scene) {
  std::vector<Sampler*> samplers;
  for (SceneCommand& command : scene.commands) {
    if (auto* draw = std::get_if<SceneDraw>(&command)) {
      for (SceneBinding& binding : draw->textures) samplers.push_back(&binding.sampler);
    }
  }
  return samplers;
}

void include_lod_variants(Device& device, Scene& scene, Grid<ColorRange>& ranges) {
  const std::vector<SceneCommand> original = scene.commands;
  for (const LodVariant variant : lod_variants) {
    for (Sampler* sampler : samplers_in(scene)) *sampler = vary(*sampler, variant);
    const Image picture = render(device, scene);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) ranges.pixels[i].include(picture.pixels[i]);
    scene.commands = original;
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
