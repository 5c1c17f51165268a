#include "twinpipe/tools/model/gltf/draco.hpp"

#include <cstring>

#include <draco/compression/decode.h>

namespace twinpipe::gltf {
namespace {

int integer_member(const tinygltf::Value& object, const std::string& name) {
  const tinygltf::Value& value = member(object, name);
  if (!value.IsInt()) throw Error(fmt::format("{}: {} must be an integer", draco_extension, name));
  return value.GetNumberAsInt();
}

std::unique_ptr<draco::Mesh> decode(std::span<const std::byte> bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!mesh.ok()) throw Error("invalid Draco data: " + mesh.status().error_msg_string());
  return std::move(mesh).value();
}

/// Adds `accessor` over a new buffer that holds `bytes`, and gives its index.
int add_accessor(Document& document, tinygltf::Accessor accessor, std::vector<unsigned char> bytes) {
  tinygltf::BufferView& view = document.bufferViews.emplace_back();
  view.buffer = static_cast<int>(document.buffers.size());
  view.byteLength = bytes.size();
  document.buffers.emplace_back().data = std::move(bytes);
  accessor.bufferView = static_cast<int>(document.bufferViews.size() - 1);
  accessor.byteOffset = 0;
  document.accessors.push_back(std::move(accessor));
  return static_cast<int>(document.accessors.size() - 1);
}

int add_indices(Document& document, const draco::Mesh& mesh) {
  std::vector<unsigned char> bytes(sizeof(std::uint32_t) * 3 * mesh.num_faces());
  for (std::uint32_t corner = 0; corner < bytes.size() / sizeof(std::uint32_t); ++corner) {
    const std::uint32_t index = mesh.CornerToPointId(draco::CornerIndex(corner)).value();
    std::memcpy(&bytes[corner * sizeof index], &index, sizeof index);
  }
  tinygltf::Accessor accessor;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.count = std::size_t{3} * mesh.num_faces();
  return add_accessor(document, std::move(accessor), std::move(bytes));
}

/// `described_by` is the accessor that says how to read the values.
int add_attribute(Document& document, const draco::Mesh& mesh, int id, int described_by) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id);
  if (attribute == nullptr) throw Error(fmt::format("the Draco data has no attribute {}", id));
  tinygltf::Accessor accessor = checked_item(document.accessors, described_by, "accessors");
  const int value_bytes =
      tinygltf::GetComponentSizeInBytes(accessor.componentType) * tinygltf::GetNumComponentsInType(accessor.type);
  if (attribute->byte_stride() != value_bytes) {
    throw Error(fmt::format("Draco attribute {} does not have the type of accessors[{}]", id, described_by));
  }
  accessor.count = mesh.num_points();
  std::vector<unsigned char> bytes(accessor.count * value_bytes);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    attribute->GetMappedValue(draco::PointIndex(point), &bytes[std::size_t{point} * value_bytes]);
  }
  return add_accessor(document, std::move(accessor), std::move(bytes));
}

}  // namespace

void decompress_draco(Document& document, tinygltf::Primitive& primitive) {
  const auto extension = primitive.extensions.find(draco_extension);
  if (extension == primitive.extensions.end()) return;
  const std::unique_ptr<draco::Mesh> mesh =
      decode(view_bytes(document, integer_member(extension->second, "bufferView")));

  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices = add_indices(document, *mesh);
  const tinygltf::Value& ids = member(extension->second, "attributes");
  for (auto& [name, accessor] : primitive.attributes) {
    if (ids.Has(name)) accessor = add_attribute(document, *mesh, integer_member(ids, name), accessor);
  }
}

}  // namespace twinpipe::gltf
