#include "twinpipe/tools/model/gltf/uri.hpp"

#include <charconv>

#include <tiny_gltf.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/model/reading.hpp"

namespace twinpipe::gltf {
namespace {

/// RFC 3986 §2.1. A '+' stays a plus, and a '%' without two digits stays as it is.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text.front() == '%' &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

std::vector<unsigned char> decode_data_uri(const std::string& uri) {
  // tinygltf knows only a few media types, and the content says what it is anyway.
  const std::size_t payload = uri.find(";base64,");
  std::vector<unsigned char> bytes;
  std::string media_type;
  if (payload == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, media_type, "data:application/octet-stream" + uri.substr(payload), 0, false)) {
    throw Error("the data URI holds no base64 data");
  }
  return bytes;
}

std::filesystem::path uri_path(std::string_view uri, const std::filesystem::path& folder) {
  return locate_file(folder, percent_decoded(uri));
}

}  // namespace twinpipe::gltf
