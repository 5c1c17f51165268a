#include "twinpipe/tools/scene/file/program.hpp"

#include <fmt/format.h>

#include "twinpipe/pipeline/glsl/glsl_program.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"
#include "twinpipe/tools/image/files.hpp"
#include "twinpipe/tools/scene/file/fields.hpp"
#include "twinpipe/tools/scene/scene_file.hpp"

namespace twinpipe::scene_file {
namespace {

struct ShaderText {
  std::string text;
  SourceOrigin origin;
};

ShaderText inline_shader(const Node& node) {
  // TOML drops a line break that follows the opening quotes, so the lines count back from the closing ones.
  const auto breaks = static_cast<std::size_t>(std::ranges::count(node.text, '\n'));
  const std::size_t spanned = node.last_line - node.line;
  if (breaks == spanned || breaks + 1 == spanned) {
    return {node.text, {std::string(node.file), static_cast<int>(node.last_line - breaks)}};
  }
  // With escapes such as \n, the text's lines are not the file's.
  return {node.text, {fmt::format("the {} shader at {}", node.key, node.origin())}};
}

ShaderText read_shader(const Node& node, const std::filesystem::path& folder, Scene& scene) {
  if (node.string().find_first_of("{\n") != std::string::npos) return inline_shader(node);
  const std::filesystem::path& path = scene.files.emplace_back(folder / node.text);
  try {
    return {read_file(path), {path.string()}};
  } catch (const FileError& error) {
    node.fail(error.what());
  }
}

ProgramDesc read_stock(const Node& name) {
  const std::vector<std::string_view> names = stock_program_names();
  return stock_program(names[choose(name, "stock program", names)]);
}

}  // namespace

ProgramId read_program(const Node& table, const std::filesystem::path& folder, std::optional<unsigned> loop_limit,
                       Scene& scene) {
  std::optional<ProgramDesc> stock;
  std::optional<ShaderText> vertex, fragment;
  GlslOptions options{.name = table.key};
  const auto read_limit = [&](const Node& node) {
    options.loop_limit = static_cast<unsigned>(node.integer(1, max_loop_limit));
  };
  read_table(table, {{"stock", [&](const Node& node) { stock = read_stock(node); }},
                     {"vertex", [&](const Node& node) { vertex = read_shader(node, folder, scene); }},
                     {"fragment", [&](const Node& node) { fragment = read_shader(node, folder, scene); }},
                     {"loop_limit", read_limit}});
  if (stock && table.children.size() == 1) return scene.add(std::move(*stock));
  if (stock || !vertex || !fragment) table.fail("needs either 'stock' alone, or both 'vertex' and 'fragment'");

  options.loop_limit = loop_limit.value_or(options.loop_limit);
  return scene.add(glsl_program({vertex->text, fragment->text, vertex->origin, fragment->origin}, options));
}

}  // namespace twinpipe::scene_file
