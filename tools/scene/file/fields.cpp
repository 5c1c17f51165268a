#include "twinpipe/tools/scene/file/fields.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "twinpipe/pipeline/device/spelling.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe::scene_file {
namespace {

std::vector<std::string_view> keys_of(const std::vector<Field>& fields) {
  std::vector<std::string_view> keys(fields.size());
  std::ranges::transform(fields, keys.begin(), &Field::key);
  return keys;
}

void refuse_unknown_keys(const Node& table, const std::vector<Field>& fields) {
  for (const Node& entry : table.entries()) {
    if (std::ranges::find(fields, entry.key, &Field::key) != fields.end()) continue;
    const Node place{.key = table.key, .file = entry.file, .line = entry.line};
    place.fail(unknown_name_message("key", entry.key, keys_of(fields)));
  }
}

int read_int(const Node& node, int lowest = std::numeric_limits<int>::min(),
             int highest = std::numeric_limits<int>::max()) {
  return static_cast<int>(node.integer(lowest, highest));
}

}  // namespace

void read_table(const Node& table, const std::vector<Field>& fields) {
  refuse_unknown_keys(table, fields);
  for (const Field& field : fields) {
    if (const Node* value = table.find(field.key)) {
      field.read(*value);
    } else if (field.required) {
      table.fail(fmt::format("the key '{}' is missing", field.key));
    }
  }
}

void read_choice(const Node& table, std::vector<Field> choices, const std::vector<Field>& others) {
  const std::vector<std::string_view> keys = keys_of(choices);
  choices.insert(choices.end(), others.begin(), others.end());
  refuse_unknown_keys(table, choices);
  if (std::ranges::count_if(keys, [&](std::string_view key) { return table.find(key) != nullptr; }) != 1) {
    table.fail(fmt::format("needs exactly one of these keys: {}", fmt::join(keys, ", ")));
  }
  read_table(table, choices);
}

void fail_unknown(const Node& name, std::string_view kind, const std::vector<std::string_view>& known) {
  name.fail(unknown_name_message(kind, name.text, known));
}

std::size_t choose(const Node& node, std::string_view kind, const std::vector<std::string_view>& known) {
  const auto found = std::ranges::find(known, node.string());
  if (found == known.end()) fail_unknown(node, kind, known);
  return found - known.begin();
}

const std::vector<Node>& repeated_tables(const Node& node) {
  if (node.kind != Node::Kind::list) node.fail_expecting("tables whose headings have double brackets, [[like.this]]");
  return node.children;
}

void read(const Node& node, bool& value) { value = node.boolean(); }
void read(const Node& node, float& value) { value = node.real(); }
void read(const Node& node, std::size_t& value) { value = read_int(node, 0); }

void read(const Node& node, Size& size) {
  const std::vector<Node>& sides = node.items(2, 2);
  size = {read_int(sides[0], 1, limits::max_texture_size), read_int(sides[1], 1, limits::max_texture_size)};
}

void read(const Node& node, Rect& rect) {
  const std::vector<Node>& numbers = node.items(4, 4);
  rect = {read_int(numbers[0]), read_int(numbers[1]), read_int(numbers[2], 0), read_int(numbers[3], 0)};
}

void read(const Node& node, Color& color) {
  const std::vector<Node>& items = node.items(3, 4);
  std::array<float, 4> values{0, 0, 0, 1};
  for (std::size_t i = 0; i < items.size(); ++i) {
    values[i] = items[i].real();
    if (std::isnan(values[i]) || values[i] < 0 || values[i] > 1) items[i].fail_expecting("a component from 0 to 1");
  }
  color = {values[0], values[1], values[2], values[3]};
}

void read(const Node& node, Rgba8& color) {
  Color exact;
  read(node, exact);
  const auto to_byte = [](float value) { return static_cast<std::uint8_t>(std::lround(value * 255)); };
  color = {to_byte(exact.r), to_byte(exact.g), to_byte(exact.b), to_byte(exact.a)};
}

}  // namespace twinpipe::scene_file
