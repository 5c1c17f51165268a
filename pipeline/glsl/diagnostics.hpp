#pragma once

#include <string_view>

#include "twinpipe/pipeline/shader/program.hpp"

namespace twinpipe::glsl {

struct ShaderText {
  std::string text;
  SourceOrigin origin;

  /// "file:line: message", and the line itself below. `line` counts within the text, and is 0 if it is not known.
  std::string describe(int line, std::string_view message) const;

  /// Throws that as a ShaderError.
  [[noreturn]] void refuse(int line, std::string_view message) const;

  /// Where the word first stands outside comments and braces or, failing that, outside comments; or npos. SPIR-V keeps
  /// no place for a declaration.
  std::size_t position_of(std::string_view word) const;
  /// The same as a line, or 0.
  int line_of(std::string_view word) const;
};

}  // namespace twinpipe::glsl
