#pragma once

#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe {

/// A scene's resources on a device, and its commands ready to submit. It keeps no reference to the scene; the device
/// must outlive it. What the device refuses becomes a FileError if the item has an origin, and stays a ValidationError
/// otherwise.
class ScenePlayer {
 public:
  ScenePlayer(Device& device, const Scene& scene);
  ScenePlayer(const ScenePlayer&) = delete;
  ScenePlayer& operator=(const ScenePlayer&) = delete;
  ~ScenePlayer() = default;

  /// Submits one frame, and does not wait for it. Buffers and targets keep what the frame before left in them.
  void play();

  const Target& target(TargetId id = picture_target) const;

 private:
  /// A command, and what its spans point to.
  struct Step {
    std::variant<Clear, Draw, UpdateBuffer> command{};
    std::vector<VertexAttribute> attributes{};
    std::vector<Buffer> vertex_buffers{};
    std::vector<TextureBinding> textures{};
    std::vector<std::byte> bytes{};
    std::string origin{};
  };

  void upload(const Scene& scene);
  void append(const SceneClear& clear);
  void append(const SceneDraw& draw);
  void append(const SceneUpdateBuffer& update);
  TextureBinding resolve(const SceneBinding& binding) const;

  Device& device_;
  std::vector<Program> programs_;
  std::vector<Buffer> buffers_;
  std::vector<Texture> textures_;
  std::vector<Target> targets_;
  std::vector<Step> steps_;
};

/// The scene's picture, top row first.
Image render(Device& device, const Scene& scene);

}  // namespace twinpipe
