#pragma once

#include "twinpipe/tools/scene/scene_file.hpp"

namespace twinpipe::cli {

/// `extension` is in lower case, with its dot; the path's may be in any case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// A scene file or a model, by its extension. Prints a model's warnings.
Scene load_input(const std::filesystem::path& path, const SceneOptions& options);

/// Throws a FileError if `output` is one of `inputs`, under any name.
void refuse_to_replace(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace twinpipe::cli
