#include "twinpipe/tools/scene/player.hpp"

#include <fmt/format.h>

namespace twinpipe {
namespace {

/// Runs `action`, and puts `origin` in front of what the device refuses.
template <class Action>
void blaming(const std::string& origin, const Action& action) {
  try {
    action();
  } catch (const ValidationError& error) {
    if (origin.empty()) throw;
    throw FileError(fmt::format("{}: {}", origin, error.what()));
  }
}

}  // namespace

ScenePlayer::ScenePlayer(Device& device, const Scene& scene) : device_(device) {
  upload(scene);
  steps_.reserve(scene.commands.size());
  for (const SceneCommand& command : scene.commands) {
    std::visit([&](const auto& typed) { blaming(typed.origin, [&] { append(typed); }); }, command);
  }
}

void ScenePlayer::play() {
  for (const Step& step : steps_) {
    blaming(step.origin, [&] { std::visit([&](const auto& command) { device_.submit(command); }, step.command); });
  }
}

const Target& ScenePlayer::target(TargetId id) const { return item_at(targets_, id); }

void ScenePlayer::upload(const Scene& scene) {
  for (const SceneTarget& target : scene.targets) {
    blaming(target.origin, [&] { targets_.push_back(device_.make_target(target.desc)); });
  }
  for (const ProgramDesc& program : scene.programs) programs_.push_back(device_.make_program(program));
  for (const SceneBuffer& buffer : scene.buffers) {
    blaming(buffer.origin, [&] { buffers_.push_back(device_.make_buffer(buffer.bytes, buffer.usage)); });
  }
  for (const SceneTexture& texture : scene.textures) {
    blaming(texture.origin, [&] { textures_.push_back(device_.make_texture(texture.image, texture.mipmaps)); });
  }
}

void ScenePlayer::append(const SceneClear& clear) {
  steps_.push_back({.command = Clear{.target = target(clear.target),
                                     .color = clear.color,
                                     .depth = clear.depth,
                                     .scissor = clear.scissor,
                                     .color_mask = clear.color_mask},
                    .origin = clear.origin});
}

void ScenePlayer::append(const SceneDraw& draw) {
  Step step{.attributes = draw.attributes, .bytes = draw.uniforms, .origin = draw.origin};
  for (const BufferId id : draw.vertex_buffers) step.vertex_buffers.push_back(item_at(buffers_, id));
  for (const SceneBinding& binding : draw.textures) step.textures.push_back(resolve(binding));
  step.command =
      Draw{.target = target(draw.target),
           .program = item_at(programs_, draw.program),
           .state = draw.state,
           .viewport = draw.viewport,
           .scissor = draw.scissor,
           .attributes = step.attributes,
           .vertex_buffers = step.vertex_buffers,
           .indices = draw.indices ? Indices{item_at(buffers_, draw.indices->buffer), draw.indices->type} : Indices{},
           .first = draw.first,
           .count = draw.count,
           .uniforms = step.bytes,
           .textures = step.textures};
  steps_.push_back(std::move(step));  // Moving a vector leaves its elements, and so the spans, in place.
}

void ScenePlayer::append(const SceneUpdateBuffer& update) {
  Step step{.bytes = update.bytes, .origin = update.origin};
  step.command = UpdateBuffer{.buffer = item_at(buffers_, update.buffer), .offset = update.offset, .bytes = step.bytes};
  steps_.push_back(std::move(step));
}

TextureBinding ScenePlayer::resolve(const SceneBinding& binding) const {
  if (const auto* id = std::get_if<TextureId>(&binding.source)) return {item_at(textures_, *id), binding.sampler};
  if (const auto* id = std::get_if<TargetId>(&binding.source)) return {target(*id).color, binding.sampler};
  return {.sampler = binding.sampler};
}

Image render(Device& device, const Scene& scene) {
  ScenePlayer player(device, scene);
  player.play();
  return device.read_color(player.target());
}

}  // namespace twinpipe
