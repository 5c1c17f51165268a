#pragma once

#include <string>
#include <vector>

/// The parts of the reader of lone fragment shaders. Its interface is ../shader_file.hpp.
namespace twinpipe::shader_file {

/// A variable at global scope.
struct Declaration {
  std::vector<std::string_view> qualifiers;  ///< The tokens before the type.
  std::string_view type;
  std::string_view name;

  bool has(std::string_view qualifier) const;
};

/// What must be known of a shader before it can be compiled. The preprocessor does not run: every branch of an #if
/// counts, and macros are not expanded. The views point into the text.
struct Outline {
  std::string_view version_line;  ///< Empty if there is none.
  int version = 0;
  bool is_es = false;
  bool names_main = false;
  bool names_main_image = false;
  std::vector<Declaration> declarations;
};

/// Takes any text: finding mistakes is left to the compiler.
Outline outline_of(std::string_view glsl);

}  // namespace twinpipe::shader_file
