#include "twinpipe/pipeline/glsl/diagnostics.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "twinpipe/pipeline/state/errors.hpp"

namespace twinpipe::glsl {
namespace {

bool is_part_of_name(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

std::string ShaderText::describe(int line, std::string_view message) const {
  const int line_in_file = line + origin.first_line - 1;
  if (line < 1 || line_in_file < 1) return fmt::format("{}: {}", origin.file, message);

  // After a #line directive, the number is not the place in the text.
  if (text.find("#line") != std::string::npos) return fmt::format("{}:{}: {}", origin.file, line_in_file, message);

  std::istringstream lines(text);
  std::string shown;
  for (int number = 0; number < line && lines; ++number) {
    shown.clear();
    std::getline(lines, shown);
  }
  constexpr std::size_t longest_shown = 200;
  shown.resize(std::min(shown.size(), longest_shown));
  // A terminal would act on control characters.
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  shown.erase(shown.find_last_not_of(' ') + 1);
  return fmt::format("{}:{}: {}\n{:>5} | {}", origin.file, line_in_file, message, line_in_file, shown);
}

void ShaderText::refuse(int line, std::string_view message) const { throw ShaderError(describe(line, message)); }

std::size_t ShaderText::position_of(std::string_view word) const {
  const std::string_view all = text;
  std::size_t first_in_braces = std::string::npos;
  int depth = 0;
  for (std::size_t at = 0; at < all.size();) {
    const std::string_view rest = all.substr(at);
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_part_of_name) - rest.begin());
    if (length > 0 && rest.substr(0, length) == word) {
      if (depth == 0) return at;
      first_in_braces = std::min(first_in_braces, at);
    }
    if (rest.starts_with('{')) ++depth;
    if (rest.starts_with('}')) --depth;
    if (rest.starts_with("//")) length = rest.find('\n');
    if (rest.starts_with("/*")) length = rest.find("*/", 2);
    at += std::clamp<std::size_t>(length, 1, rest.size());
  }
  return first_in_braces;
}

int ShaderText::line_of(std::string_view word) const {
  const std::size_t at = position_of(word);
  return at == std::string::npos ? 0
                                 : 1 + static_cast<int>(std::ranges::count(std::string_view(text).substr(0, at), '\n'));
}

}  // namespace twinpipe::glsl
