#include "twinpipe/pipeline/device/device.hpp"

#include <fmt/format.h>

#include "twinpipe/pipeline/device/validation.hpp"
#include "twinpipe/pipeline/lanes/float_mode.hpp"
#include "twinpipe/pipeline/stages/mipmap_generation.hpp"
#include "twinpipe/pipeline/stages/primitive_assembly.hpp"
#include "twinpipe/pipeline/stages/scissor.hpp"

namespace twinpipe {

Device::Device(std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)),
      warning_handler_([](const Warning& warning) { fmt::print(stderr, "twinpipe: warning: {}\n", warning.message); }) {
}

template <class Desc>
Handle<Desc> Device::create(const Desc& desc) {
  validate(desc);
  const StandardFloatMode float_mode;
  std::shared_ptr<Resource<Desc>> resource = backend_->create(desc);
  resource->owner = backend_;
  return Handle<Desc>(std::move(resource));
}

Buffer Device::make_buffer(const BufferDesc& desc) { return create(desc); }

Texture Device::make_texture(const TextureDesc& desc) { return create(desc); }

Program Device::make_program(const ProgramDesc& desc) { return create(desc); }

Texture Device::make_texture(const Image& image, Mipmaps mipmaps) {
  validate(image);
  Texture texture = make_texture({.size = image.size, .mipmaps = mipmaps == Mipmaps::generate});
  update_texture(texture, image);
  return texture;
}

void Device::update_texture(const Texture& texture, const Image& image) {
  validate(texture, "texture", *backend_);
  validate(image);
  const TextureDesc& desc = texture.desc();
  if (image.size != desc.size) {
    throw ValidationError(Mistake::invalid_size,
                          fmt::format("image.size is {}x{}; allowed: {}x{}, as the texture", image.size.width,
                                      image.size.height, desc.size.width, desc.size.height));
  }
  Image smaller;
  for (int level = 0; level < desc.levels(); ++level) {
    if (level > 0) smaller = next_mipmap_level(level == 1 ? image : smaller);
    const Image& texels = level == 0 ? image : smaller;
    submit(UpdateTexture{texture, level, whole(texels.size), std::as_bytes(std::span(texels.pixels))});
  }
}

Target Device::make_target(const TargetDesc& desc) {
  validate(desc);
  Target target;
  if (desc.color) target.color = make_texture({.size = desc.size, .format = *desc.color});
  if (desc.depth) {
    target.depth = make_texture({.size = desc.size, .format = *desc.depth});
    submit(Clear{.target = target, .depth = 1});
  }
  return target;
}

UntypedPipeline Device::make_pipeline(const Program& program, const RenderState& state, const VertexLayout& layout) {
  validate(program, *backend_);
  validate(state);
  return {program, state, resolve_layout(program.desc(), layout)};
}

void Device::render(const PassDesc& desc, const std::function<void(Pass&)>& record) {
  submit(Clear{.target = desc.target, .color = desc.clear_color, .depth = desc.clear_depth});
  Pass pass(*this, desc.target);
  if (record) record(pass);
}

template <class Pixel>
Grid<Pixel> Device::read(const Texture& texture) {
  Grid<Pixel> grid(texture.desc().size);
  submit(ReadPixels{texture, std::as_writable_bytes(std::span(grid.pixels)), RowOrder::top_first});
  return grid;
}

Image Device::read_color(const Target& target) {
  validate(Clear{.target = target}, *backend_);
  validate(target.color, "target.color", *backend_);
  return read<Rgba8>(target.color);
}

DepthImage Device::read_depth(const Target& target) {
  validate(Clear{.target = target}, *backend_);
  validate(target.depth, "target.depth", *backend_);
  return read<float>(target.depth);
}

Fence Device::fence() {
  const StandardFloatMode float_mode;
  std::shared_ptr<FenceState> state = backend_->fence();
  state->owner = backend_;
  return Fence(std::move(state));
}

void Device::submit(const Clear& clear) {
  const StandardFloatMode float_mode;
  validate(clear, *backend_);
  const bool changes_something = (clear.color && clear.target.color) || (clear.depth && clear.target.depth);
  if (changes_something && !scissored_pixels(clear.target.size(), clear.scissor).empty()) backend_->execute(clear);
}

void Device::submit(const Draw& draw) {
  const StandardFloatMode float_mode;
  validate(draw, *backend_);
  if (triangle_count(draw.state.topology, draw.count) == 0 ||
      drawable_pixels(draw.target.size(), draw.viewport, draw.scissor).empty())
    return;

  std::vector<TextureBinding> repaired;
  for (std::size_t unit = 0; unit < draw.textures.size(); ++unit) {
    if (const std::optional<Warning> problem = sampling_problem(draw, unit)) {
      if (draw.program.desc().interface.samplers[unit].is_used) warn(*problem);
      if (!black_) black_ = make_texture(Image({1, 1}, {0, 0, 0, 255}));
      if (repaired.empty()) repaired.assign(draw.textures.begin(), draw.textures.end());
      repaired[unit] = {black_, nearest_sampler};
    }
  }
  const std::optional<std::size_t> depth_range_offset = draw.program.desc().interface.depth_range_offset;
  if (repaired.empty() && !depth_range_offset) {
    backend_->execute(draw);
    return;
  }

  Draw completed = draw;
  if (!repaired.empty()) completed.textures = repaired;
  std::vector<std::byte> uniforms(draw.uniforms.begin(), draw.uniforms.end());
  if (depth_range_offset) {
    const auto [near_depth, far_depth] = draw.state.depth.range;
    const std::array range{near_depth, far_depth, far_depth - near_depth};
    std::ranges::copy(std::as_bytes(std::span(range)), &uniforms[*depth_range_offset]);
    completed.uniforms = uniforms;
  }
  backend_->execute(completed);
}

void Device::submit(const UpdateBuffer& update) {
  const StandardFloatMode float_mode;
  validate(update, *backend_);
  if (!update.bytes.empty()) backend_->execute(update);
}

void Device::submit(const UpdateTexture& update) {
  const StandardFloatMode float_mode;
  validate(update, *backend_);
  if (!update.region.empty()) backend_->execute(update);
}

void Device::submit(const ReadPixels& read) {
  const StandardFloatMode float_mode;
  validate(read, *backend_);
  backend_->execute(read);
}

void Device::warn(const Warning& warning) {
  if (reported_warnings_.insert(warning.message).second && warning_handler_) warning_handler_(warning);
}

}  // namespace twinpipe
