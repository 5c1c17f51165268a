#pragma once

#include "twinpipe/tools/scene/file/mesh.hpp"

namespace twinpipe::scene_file {

struct TargetDefinition {
  TargetId id{};
  Size written_size{};  ///< What the file's viewports and scissors are measured in, whatever the target's size is now.
};

/// What the passes of a file refer to.
struct Definitions {
  Named<ProgramId> programs{};
  Named<Mesh> meshes{};
  Named<SceneBinding> textures{};  ///< Off-screen targets too, each with its default sampler.
  Named<TargetDefinition> targets{};
  Node transforms{};
  float time = 0;
};

}  // namespace twinpipe::scene_file
