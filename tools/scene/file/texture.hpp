#pragma once

#include "twinpipe/tools/scene/file/node.hpp"
#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::scene_file {

/// Adds a [texture.NAME] table to the scene. Its file is relative to `folder`.
TextureId read_texture(const Node& table, const std::filesystem::path& folder, Scene& scene);

}  // namespace twinpipe::scene_file
