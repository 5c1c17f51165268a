#include "twinpipe/tools/scene/file/state.hpp"

namespace twinpipe::scene_file {

void read(const Node& node, ClipControl& clip) {
  read_table(node, {field("origin", clip.origin), field("depth", clip.depth)});
}

void read(const Node& node, RasterState& raster) {
  read_table(node, {field("cull", raster.cull), field("front_face", raster.front_face)});
}

void read(const Node& node, DepthRange& range) {
  read_table(node, {field("near_depth", range.near_depth), field("far_depth", range.far_depth)});
}

void read(const Node& node, DepthState& depth) {
  depth.test = true;  // Or the other keys would have no effect.
  read_table(node, {field("test", depth.test), field("compare", depth.compare), field("write", depth.write),
                    field("range", depth.range)});
}

void read(const Node& node, BlendFunction& function) {
  read_table(node, {field("source", function.source), field("destination", function.destination),
                    field("equation", function.equation)});
}

void read(const Node& node, BlendState& blend) {
  if (node.kind == Node::Kind::text) {
    const Named<BlendState> presets{{"none", {}},
                                    {"alpha", alpha_blending},
                                    {"premultiplied", premultiplied_blending},
                                    {"additive", additive_blending}};
    blend = look_up(node, "preset", presets);
    return;
  }
  blend.enabled = true;  // Or the other keys would have no effect.
  read_table(node, {field("enabled", blend.enabled), field("color", blend.color), field("alpha", blend.alpha),
                    field("constant", blend.constant)});
}

void read(const Node& node, ColorMask& mask) {
  read_table(node, {field("r", mask.r), field("g", mask.g), field("b", mask.b), field("a", mask.a)});
}

void read(const Node& node, Sampler& sampler) {
  if (node.kind == Node::Kind::text) {
    const Named<Sampler> presets{
        {"nearest", nearest_sampler}, {"bilinear", bilinear_sampler}, {"trilinear", trilinear_sampler}};
    sampler = look_up(node, "preset", presets);
    return;
  }
  read_table(node,
             {field("min_filter", sampler.min_filter), field("mag_filter", sampler.mag_filter),
              field("wrap_s", sampler.wrap_s), field("wrap_t", sampler.wrap_t), field("lod_bias", sampler.lod_bias),
              field("min_lod", sampler.min_lod), field("max_lod", sampler.max_lod)});
}

}  // namespace twinpipe::scene_file
