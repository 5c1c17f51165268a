#include "twinpipe/tools/image/image_file.hpp"

#include <fmt/core.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/pipeline/state/limits.hpp"
#include "twinpipe/tools/image/codecs.hpp"
#include "twinpipe/tools/image/files.hpp"

namespace twinpipe {
namespace {

constexpr std::string_view png_signature = "\x89PNG";
constexpr std::string_view jpeg_signature = "\xFF\xD8";

bool starts_with(std::span<const std::byte> bytes, std::string_view signature) {
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).starts_with(signature);
}

}  // namespace

Size codecs::checked_size(std::uint32_t width, std::uint32_t height) {
  if (std::max(width, height) > limits::max_texture_size) {
    throw Error(fmt::format("the picture is {}x{} pixels, and at most {} are allowed on a side", width, height,
                            limits::max_texture_size));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

bool is_png_or_jpeg(std::span<const std::byte> bytes) {
  return starts_with(bytes, png_signature) || starts_with(bytes, jpeg_signature);
}

Image decode_image(std::span<const std::byte> bytes, const std::string& name) {
  try {
    if (starts_with(bytes, png_signature)) return codecs::decode_png(bytes);
    if (starts_with(bytes, jpeg_signature)) return codecs::decode_jpeg(bytes);
    throw Error(bytes.empty() ? "the file is empty" : "not a PNG or JPEG picture");
  } catch (const Error& error) {
    throw FileError(fmt::format("{}: {}", name, error.what()));
  }
}

Image read_image(const std::filesystem::path& path) {
  const std::string content = read_file(path);
  return decode_image(std::as_bytes(std::span(content)), path.string());
}

void write_png(const std::filesystem::path& path, const Image& image) { write_file(path, encode_png(image)); }

}  // namespace twinpipe
