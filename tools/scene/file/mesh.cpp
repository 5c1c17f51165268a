#include "twinpipe/tools/scene/file/mesh.hpp"

#include <bit>

#include <fmt/format.h>

#include "twinpipe/shaders_cpp/stock.hpp"

namespace twinpipe::scene_file {
namespace {

static_assert(std::endian::native == std::endian::little);

void append_low_bytes(std::vector<std::byte>& bytes, std::int64_t value, std::size_t count) {
  const auto low = std::as_bytes(std::span(&value, 1)).first(count);
  bytes.insert(bytes.end(), low.begin(), low.end());
}

std::int64_t largest_unsigned(std::size_t bytes) { return (std::int64_t{1} << (8 * bytes)) - 1; }

std::int64_t component_bits(const Node& node, const ComponentTypeRow& type) {
  if (type.value == ComponentType::float32) return std::bit_cast<std::uint32_t>(node.real());
  const std::int64_t largest = largest_unsigned(type.bytes);
  return type.is_signed ? node.integer(-(largest / 2) - 1, largest / 2) : node.integer(0, largest);
}

std::vector<std::byte> pack_vertices(const std::vector<Node>& rows, const VertexAttribute& attribute) {
  const ComponentTypeRow& type = describe(attribute.type);
  std::vector<std::byte> bytes;
  for (const Node& row : rows) {
    for (const Node& number : row.items(attribute.components, attribute.components)) {
      append_low_bytes(bytes, component_bits(number, type), type.bytes);
    }
  }
  return bytes;
}

VertexAttribute read_constant(const Node& node) {
  const std::vector<Node>& numbers = node.items(1, 4);
  std::array<float, 4> value{0, 0, 0, 1};
  std::ranges::transform(numbers, value.begin(), &Node::real);
  return {.constant = value};
}

std::set<std::string> readable_attributes(const Scene& scene) {
  std::set<std::string> names;
  const auto add = [&](const ProgramDesc& program) {
    for (const AttributeInfo& attribute : program.interface.attributes) names.insert(attribute.name);
  };
  for (const ProgramDesc& program : scene.programs) add(program);
  for (const std::string_view name : stock_program_names()) add(stock_program(name));
  return names;
}

class MeshReader {
 public:
  MeshReader(const Node& table, Scene& scene) : table_(table), scene_(scene) {}

  Mesh read_all() {
    const std::set<std::string> attributes = readable_attributes(scene_);
    std::vector<Field> fields{field("usage", usage_)};
    for (const std::string& name : attributes) {
      fields.push_back({name, [&](const Node& node) { read_attribute(node); }});
    }
    fields.push_back({"indices", [&](const Node& node) { read_indices(node); }});
    read_table(table_, fields);
    require_vertices();
    return mesh_;
  }

 private:
  void require_vertices() const {
    if (mesh_.vertex_count == 0) table_.fail("has no vertices; give it, say, position = [[0, 0], [1, 0], [0, 1]]");
  }

  BufferId add_buffer(const Node& node, std::vector<std::byte> bytes) {
    return scene_.add(SceneBuffer{.name = fmt::format("{}.{}", table_.key, node.key),
                                  .bytes = std::move(bytes),
                                  .usage = usage_,
                                  .origin = node.origin()});
  }

  void read_attribute(const Node& node) {
    VertexAttribute& attribute = mesh_.layout[node.key];
    const Node* rows = &node;
    if (node.kind == Node::Kind::table) {
      read_choice(node,
                  {{"values", [&](const Node& values) { rows = &values; }},
                   {"constant", [&](const Node& constant) { attribute = read_constant(constant); }}},
                  {field("type", attribute.type), field("normalized", attribute.normalized)});
    }
    if (attribute.constant) {
      if (node.children.size() > 1) node.fail("a constant is floats, with no 'type' or 'normalized'");
      return;
    }
    count_vertices(*rows);
    attribute.components = static_cast<int>(rows->children.front().items(1, 4).size());
    attribute.buffer = static_cast<int>(mesh_.buffers.size());
    mesh_.buffers.push_back(add_buffer(node, pack_vertices(rows->children, attribute)));
  }

  void count_vertices(const Node& rows) {
    const std::size_t count = rows.items().size();
    if (count == 0) rows.fail_expecting("a list of numbers for each vertex");
    if (mesh_.vertex_count != 0 && count != mesh_.vertex_count) {
      rows.fail(fmt::format("has {} vertices, but {} has {}", count,
                            item_at(scene_.buffers, mesh_.buffers.front()).name, mesh_.vertex_count));
    }
    mesh_.vertex_count = count;
  }

  void read_indices(const Node& node) {
    require_vertices();
    IndexType type = IndexType::uint32;
    const Node* list = &node;
    if (node.kind == Node::Kind::table) {
      read_table(node, {required({"values", [&](const Node& values) { list = &values; }}), field("type", type)});
    }
    const std::size_t width = describe(type).bytes;
    const std::int64_t highest = std::min(static_cast<std::int64_t>(mesh_.vertex_count) - 1, largest_unsigned(width));
    std::vector<std::byte> bytes;
    for (const Node& index : list->items()) append_low_bytes(bytes, index.integer(0, highest), width);
    mesh_.index_count = list->children.size();
    mesh_.indices = SceneIndices{add_buffer(node, std::move(bytes)), type};
  }

  const Node& table_;
  Scene& scene_;
  BufferUsage usage_ = BufferUsage::static_draw;
  Mesh mesh_;
};

}  // namespace

Mesh read_mesh(const Node& table, Scene& scene) { return MeshReader(table, scene).read_all(); }

void read_updates(const Node& table, const Mesh& mesh, Scene& scene) {
  std::vector<Field> fields;
  for (const auto& entry : mesh.layout) {
    const VertexAttribute& attribute = entry.second;
    if (attribute.constant) continue;
    fields.push_back({entry.first, [&](const Node& rows) {
                        scene.commands.emplace_back(
                            SceneUpdateBuffer{.buffer = mesh.buffers[attribute.buffer],
                                              .bytes = pack_vertices(rows.items(1, mesh.vertex_count), attribute),
                                              .origin = rows.origin()});
                      }});
  }
  read_table(table, fields);
}

}  // namespace twinpipe::scene_file
