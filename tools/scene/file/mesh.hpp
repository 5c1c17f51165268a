#pragma once

#include "twinpipe/tools/scene/file/fields.hpp"
#include "twinpipe/tools/scene/scene.hpp"

namespace twinpipe::scene_file {

/// A [mesh.NAME] table. Each attribute that is not constant has a buffer of its own.
struct Mesh {
  VertexLayout layout{};
  std::vector<BufferId> buffers{};
  std::optional<SceneIndices> indices{};
  std::size_t vertex_count = 0;
  std::size_t index_count = 0;
};

/// Adds the mesh's buffers to the scene. An attribute must be one that a stock program or one of the scene's reads, so
/// that a misspelt key cannot pass for an attribute.
Mesh read_mesh(const Node& table, Scene& scene);

/// Adds the commands of a draw's `update` table, which gives new values for some of the mesh's attributes.
void read_updates(const Node& table, const Mesh& mesh, Scene& scene);

}  // namespace twinpipe::scene_file
