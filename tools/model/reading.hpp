#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "twinpipe/tools/model/model.hpp"

namespace twinpipe {

/// A model as it is being read: what the readers of all formats share.
class ModelReading {
 public:
  explicit ModelReading(std::filesystem::path model_path) : path(std::move(model_path)) {}

  /// Puts the model's path in front. A warning is given once.
  void warn(std::string_view message);

  /// Decodes a texture into `model.images` and gives its index. A format other than PNG and JPEG is a warning; damaged
  /// data is a FileError.
  std::optional<std::size_t> add_image(std::span<const std::byte> bytes, const std::string& name);

  /// Likewise, but only once for each file. A file that cannot be read is a warning.
  std::optional<std::size_t> add_image_file(const std::filesystem::path& file);

  std::filesystem::path path;
  Model model;
  bool has_points_or_lines = false;

 private:
  std::map<std::filesystem::path, std::optional<std::size_t>> image_of_file_;
};

/// Finds the file that a model in `folder` calls `name`. Models move between systems, so failing an exact match, this
/// takes backslashes as separators, then ignores case, then looks for the last component alone in `folder`. With no
/// match it gives the path as written, for the message.
std::filesystem::path locate_file(const std::filesystem::path& folder, std::string name);

/// Of ASCII letters only, whatever the locale.
std::string lower_case(std::string text);

}  // namespace twinpipe
