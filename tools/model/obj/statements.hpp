#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "twinpipe/pipeline/state/errors.hpp"

namespace twinpipe::obj {

/// Reads the text of an OBJ or MTL file: a statement to a line, which is a keyword and its arguments. It hides the
/// byte order mark, the kind of line end, comments, and the backslash that continues a line.
class Statements {
 public:
  Statements(std::string_view text, std::string file_name);

  /// Drops the rest of this statement and gives the next one's keyword, or nothing at the end of the text.
  std::optional<std::string_view> next_keyword();

  /// The next argument; empty if there is none.
  std::string_view word();
  std::string_view peek_word();

  /// The next argument, which must be a number within the range of a float.
  double number();
  std::optional<double> optional_number();

  /// All remaining arguments as one name, which may hold blanks, and a '#' as in "Material #2".
  std::string name();

  std::size_t line() const { return line_; }
  FileError error(std::string_view cause) const;

 private:
  void take_line();
  void skip_blanks();

  std::string file_name_;
  std::string_view unread_;     ///< The text after this line.
  std::string_view arguments_;  ///< What is left of this line.
  std::size_t line_ = 0;
};

/// Empty unless all of `word` is a number.
std::optional<double> parse_number(std::string_view word);

}  // namespace twinpipe::obj
