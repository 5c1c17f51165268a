#include "twinpipe/tools/scene/shader/outline.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

namespace twinpipe::shader_file {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// Of the comment, the line continuation, the word or the single character with which `text` starts.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n")) return 3;
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_letter) - text.begin());
}

/// The tokens of each line, without comments.
std::vector<Tokens> split_lines(std::string_view text) {
  std::vector<Tokens> lines(1);
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    const auto first = static_cast<unsigned char>(token.front());
    if (first == '\n' || first == '\r') {
      lines.emplace_back();
    } else if (is_word_letter(first) || (token.size() == 1 && std::isspace(first) == 0)) {
      lines.back().push_back(token);
    }
  }
  return lines;
}

void read_directive(const Tokens& line, Outline& outline) {
  if (line.size() < 3 || line[1] != "version" || !outline.version_line.empty()) return;
  outline.version_line = {line.front().begin(), line.back().end()};
  const std::string number(line[2]);
  std::from_chars(number.data(), number.data() + number.size(), outline.version);
  outline.is_es = outline.version == 100 || line.back() == "es";
}

/// Reads "qualifiers type name, name[2] = value". Anything else gives names that no one looks for.
void read_declarations(std::span<const std::string_view> statement, Outline& outline) {
  std::vector<std::size_t> names;
  int depth = 0;
  bool is_named = false;
  for (std::size_t i = 0; i < statement.size(); ++i) {
    const std::string_view token = statement[i];
    const bool follows_name = token == "," || token == "[" || token == "=" || token == ";";
    if (depth == 0 && follows_name && i >= 2) {
      if (!is_named) names.push_back(i - 1);
      is_named = token != ",";
    }
    depth += static_cast<int>(token == "(" || token == "[") - static_cast<int>(token == ")" || token == "]");
  }
  for (const std::size_t name : names) {
    const auto type = statement.begin() + static_cast<std::ptrdiff_t>(names.front() - 1);
    outline.declarations.push_back({{statement.begin(), type}, *type, statement[name]});
  }
}

void read_global_scope(const Tokens& code, Outline& outline) {
  int depth = 0;
  auto start = code.begin();
  for (auto token = code.begin(); token != code.end(); ++token) {
    if (*token == ";" && depth == 0) read_declarations({start, token + 1}, outline);
    if (*token == ";" || *token == "}") start = token + 1;
    depth += static_cast<int>(*token == "{") - static_cast<int>(*token == "}");
  }
}

}  // namespace

bool Declaration::has(std::string_view qualifier) const {
  return std::ranges::find(qualifiers, qualifier) != qualifiers.end();
}

Outline outline_of(std::string_view glsl) {
  constexpr std::array<std::string_view, 2> main_function{"main", "("};
  Outline outline;
  Tokens code;
  for (const Tokens& line : split_lines(glsl)) {
    outline.names_main |= !std::ranges::search(line, main_function).empty();
    outline.names_main_image |= std::ranges::find(line, "mainImage") != line.end();
    if (!line.empty() && line.front() == "#") {
      read_directive(line, outline);
    } else {
      code.insert(code.end(), line.begin(), line.end());
    }
  }
  read_global_scope(code, outline);
  return outline;
}

}  // namespace twinpipe::shader_file
