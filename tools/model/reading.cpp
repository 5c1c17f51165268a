#include "twinpipe/tools/model/reading.hpp"

#include <fmt/core.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/image/files.hpp"
#include "twinpipe/tools/image/image_file.hpp"

namespace twinpipe {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

/// Of several matches this takes the first by name, because the order of a listing differs between machines.
std::optional<fs::path> entry_ignoring_case(const fs::path& folder, const fs::path& name) {
  if (is_present(folder / name)) return folder / name;
  const std::string wanted = lower_case(name.string());
  std::optional<fs::path> match;
  std::error_code unlistable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", unlistable)) {
    const fs::path candidate = folder / entry.path().filename();
    if (lower_case(candidate.filename().string()) == wanted && (!match || candidate < *match)) match = candidate;
  }
  return match;
}

std::optional<fs::path> path_ignoring_case(fs::path folder, const fs::path& relative) {
  for (const fs::path& component : relative) {
    std::optional<fs::path> entry = entry_ignoring_case(folder, component);
    if (!entry) return std::nullopt;
    folder = std::move(*entry);
  }
  return folder;
}

}  // namespace

void ModelReading::warn(std::string_view message) {
  std::string warning = fmt::format("{}: {}", path.string(), message);
  if (std::ranges::count(model.warnings, warning) == 0) model.warnings.push_back(std::move(warning));
}

std::optional<std::size_t> ModelReading::add_image(std::span<const std::byte> bytes, const std::string& name) {
  if (!bytes.empty() && !is_png_or_jpeg(bytes)) {
    warn(fmt::format("a texture is left out: {}: not a PNG or JPEG picture", name));
    return std::nullopt;
  }
  model.images.push_back({name, decode_image(bytes, name)});
  return model.images.size() - 1;
}

std::optional<std::size_t> ModelReading::add_image_file(const fs::path& file) {
  const auto [entry, is_new] = image_of_file_.try_emplace(file);
  if (!is_new) return entry->second;
  std::string content;
  try {
    content = read_file(file);
  } catch (const FileError& error) {
    warn(fmt::format("a texture is left out: {}", error.what()));
    return std::nullopt;
  }
  entry->second = add_image(std::as_bytes(std::span(content)), file.string());
  return entry->second;
}

fs::path locate_file(const fs::path& folder, std::string name) {
  fs::path as_written = folder / name;
  if (is_present(as_written)) return as_written;
  std::ranges::replace(name, '\\', '/');
  if (std::optional<fs::path> match = path_ignoring_case(folder, name)) return *match;
  return entry_ignoring_case(folder, fs::path(name).filename()).value_or(as_written);
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace twinpipe
