#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/scene/file/node.hpp"

namespace twinpipe::scene_file {
namespace {

Node convert(const toml::node& value, std::string_view key, std::string_view file);

std::vector<Node> convert_entries(const toml::table& table, std::string_view file) {
  // toml++ sorts by name.
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, value] : table) entries.emplace_back(&key, &value);
  std::ranges::sort(entries,
                    [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });

  std::vector<Node> nodes;
  nodes.reserve(entries.size());
  for (const auto& [key, value] : entries) nodes.push_back(convert(*value, key->str(), file));
  return nodes;
}

Node convert(const toml::node& value, std::string_view key, std::string_view file) {
  Node node{.key = std::string(key),
            .file = file,
            .line = std::max<std::size_t>(1, value.source().begin.line),
            .last_line = value.source().end.line};
  if (const auto* table = value.as_table()) {
    node.children = convert_entries(*table, file);
  } else if (const auto* array = value.as_array()) {
    node.kind = Node::Kind::list;
    node.children.reserve(array->size());
    for (const toml::node& item : *array) node.children.push_back(convert(item, key, file));
  } else if (const auto* text = value.as_string()) {
    node.kind = Node::Kind::text;
    node.text = text->get();
  } else if (const auto* integer = value.as_integer()) {
    node.kind = Node::Kind::integer;
    node.number = static_cast<double>(integer->get());
  } else if (const auto* real = value.as_floating_point()) {
    node.kind = Node::Kind::real;
    node.number = real->get();
  } else if (const auto* boolean = value.as_boolean()) {
    node.kind = Node::Kind::boolean;
    node.number = boolean->get() ? 1 : 0;
  } else {
    node.kind = Node::Kind::date;
  }
  return node;
}

}  // namespace

Node parse_toml(std::string_view text, std::string_view name) {
  try {
    return convert(toml::parse(text), "", name);
  } catch (const toml::parse_error& error) {
    throw FileError(fmt::format("{}:{}: not valid TOML: {}", name, error.source().begin.line, error.description()));
  }
}

}  // namespace twinpipe::scene_file
