#include "twinpipe/tools/model/gltf/document.hpp"

#include <cstring>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "twinpipe/tools/image/files.hpp"
#include "twinpipe/tools/model/gltf/uri.hpp"

namespace twinpipe::gltf {
namespace {

using Json = nlohmann::json;

struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;
};

std::uint32_t read_word(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (bytes.size() < offset + sizeof word) throw Error("the file is truncated inside a header");
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

/// §4.4 "Binary glTF Layout".
Container split_glb(std::string_view content) {
  constexpr std::size_t file_header_bytes = 12;
  constexpr std::size_t chunk_header_bytes = 8;
  const std::uint32_t version = read_word(content, 4);
  if (version != 2) throw Error(fmt::format("this is GLB version {}, and only version 2 is read", version));
  const std::uint32_t length = read_word(content, 8);
  if (length > content.size()) {
    throw Error(fmt::format("the file is truncated: it has {} bytes, and its header says {}", content.size(), length));
  }
  content = content.substr(0, length);

  Container container;
  for (std::size_t offset = file_header_bytes; offset + chunk_header_bytes <= length;) {
    const std::size_t size = read_word(content, offset);
    const std::string_view type = content.substr(offset + 4, 4);
    const std::string_view chunk = content.substr(offset + chunk_header_bytes, size);
    if (chunk.size() < size) throw Error(fmt::format("the chunk at byte {} runs past the end of the file", offset));
    if (type == "JSON") container.json = chunk;
    if (type.starts_with("BIN")) container.binary = chunk;
    offset += chunk_header_bytes + size;
  }
  if (container.json.empty()) throw Error("the file has no JSON chunk");
  return container;
}

/// Copying a value and writing it out are recursive, so its depth must not be up to the file.
void check_depth(const Json& value, int levels_left) {
  if (!value.is_structured()) return;
  if (levels_left == 0) throw Error("the JSON is nested too deeply");
  for (const Json& child : value) check_depth(child, levels_left - 1);
}

void check_requirements(const Json& root) {
  const auto version = root.at("asset").at("version").get<std::string>();
  if (!version.starts_with("2.")) throw Error(fmt::format("this is glTF {}, and only glTF 2 is read", version));

  constexpr auto supported =
      std::to_array<std::string_view>({draco_extension, "KHR_mesh_quantization", texture_transform_extension});
  for (const std::string& name : root.value("extensionsRequired", std::vector<std::string>{})) {
    if (std::ranges::count(supported, name) != 0) continue;
    throw Error(
        fmt::format("the required extension {} is not supported; these are: {}", name, fmt::join(supported, ", ")));
  }
}

/// Removes a list from the JSON and converts its items.
template <class Convert>
auto take_list(Json& root, const char* name, const Convert& convert) {
  std::vector<decltype(convert(root))> items;
  for (const Json& item : root[name]) items.push_back(within(name, items.size(), [&] { return convert(item); }));
  root.erase(name);
  return items;
}

tinygltf::Buffer load_buffer(const Json& json, const Container& container, const std::filesystem::path& folder) {
  tinygltf::Buffer buffer;
  const std::string uri = json.value("uri", "");
  std::string source = "the BIN chunk";
  if (is_data_uri(uri)) {
    source = "the data URI";
    buffer.data = decode_data_uri(uri);
  } else if (!uri.empty()) {
    source = uri_path(uri, folder).string();
    const std::string content = read_file(source);
    buffer.data.assign(content.begin(), content.end());
  } else if (container.binary) {
    buffer.data.assign(container.binary->begin(), container.binary->end());
  } else {
    throw Error("there is neither a uri nor a BIN chunk");
  }
  const auto length = json.at("byteLength").get<std::size_t>();
  if (buffer.data.size() < length) {
    throw Error(fmt::format("{} has {} bytes, and byteLength is {}", source, buffer.data.size(), length));
  }
  buffer.data.resize(length);
  return buffer;
}

tinygltf::Image locate_image(const Json& json) {
  tinygltf::Image image;
  image.uri = json.value("uri", "");
  image.bufferView = json.value("bufferView", -1);
  return image;
}

/// A compressed primitive's indices are in its Draco data, and tinygltf refuses their accessor for having no view.
void drop_compressed_indices(Json& root) {
  for (Json& mesh : root["meshes"]) {
    for (Json& primitive : mesh.at("primitives")) {
      if (primitive.value("extensions", Json::object()).contains(draco_extension)) primitive.erase("indices");
    }
  }
}

Document parse_with_tinygltf(const std::string& json) {
  Document document;
  std::string errors;
  std::string warnings;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document, &errors, &warnings, json.data(),
                                                static_cast<unsigned>(json.size()), "")) {
    std::ranges::replace(errors, '\n', ' ');
    throw Error("invalid glTF: " + errors.substr(0, errors.find_last_not_of(' ') + 1));
  }
  return document;
}

}  // namespace

// tinygltf never sees the buffers and images. It would read devices, look in the working folder, take a '+' in a name
// for a blank, and decode every image, needed or not, from ranges that it has not checked.
Document parse_document(std::string_view content, const std::filesystem::path& folder) {
  const Container container = content.starts_with("glTF") ? split_glb(content) : Container{content, std::nullopt};
  try {
    Json root = Json::parse(container.json);
    check_depth(root, 100);
    check_requirements(root);
    auto buffers = take_list(root, "buffers", [&](const Json& json) { return load_buffer(json, container, folder); });
    auto images = take_list(root, "images", locate_image);
    drop_compressed_indices(root);

    Document document = parse_with_tinygltf(root.dump());
    document.buffers = std::move(buffers);
    document.images = std::move(images);
    return document;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.kind.number] cause"
    throw Error(fmt::format("invalid glTF: {:.200}", message.substr(message.find(' ') + 1)));
  }
}

std::span<const std::byte> view_bytes(const Document& document, int view) {
  const tinygltf::BufferView& range = checked_item(document.bufferViews, view, "bufferViews");
  return within("bufferViews", view, [&] {
    const auto buffer = std::as_bytes(std::span(checked_item(document.buffers, range.buffer, "buffers").data));
    if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset) {
      throw Error(fmt::format("{} bytes from byte {} do not fit in the {} of buffers[{}]", range.byteLength,
                              range.byteOffset, buffer.size(), range.buffer));
    }
    return buffer.subspan(range.byteOffset, range.byteLength);
  });
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  static const tinygltf::Value null;
  return object.IsObject() ? object.Get(name) : null;
}

}  // namespace twinpipe::gltf
