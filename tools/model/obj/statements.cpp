#include "twinpipe/tools/model/obj/statements.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace twinpipe::obj {
namespace {

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

std::string_view without_trailing_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

Statements::Statements(std::string_view text, std::string file_name) : file_name_(std::move(file_name)), unread_(text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
}

void Statements::take_line() {
  const std::size_t length = std::min(unread_.find('\n'), unread_.size());
  arguments_ = without_trailing_blanks(unread_.substr(0, length));
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  ++line_;
}

void Statements::skip_blanks() {
  while (!arguments_.empty()) {
    if (is_blank(arguments_.front())) {
      arguments_.remove_prefix(1);
    } else if (arguments_ == "\\") {
      take_line();
    } else {
      return;
    }
  }
}

std::string_view Statements::peek_word() {
  skip_blanks();
  std::size_t length = 0;
  while (length < arguments_.size() && !is_blank(arguments_[length]) && arguments_[length] != '#') ++length;
  if (length == arguments_.size() && arguments_.ends_with('\\')) --length;
  return arguments_.substr(0, length);
}

std::string_view Statements::word() {
  const std::string_view next = peek_word();
  arguments_.remove_prefix(next.size());
  return next;
}

std::optional<std::string_view> Statements::next_keyword() {
  while (!word().empty()) continue;  // They may go on in the next line.
  while (!unread_.empty()) {
    take_line();
    if (const std::string_view keyword = word(); !keyword.empty()) return keyword;
  }
  return std::nullopt;
}

std::optional<double> Statements::optional_number() {
  const std::string_view text = word();
  if (text.empty()) return std::nullopt;
  const std::optional<double> value = parse_number(text);
  if (value && std::abs(*value) <= static_cast<double>(std::numeric_limits<float>::max())) return value;
  throw error(fmt::format("expected a finite number, found '{}'", text));
}

double Statements::number() {
  if (const std::optional<double> value = optional_number()) return *value;
  throw error("a number is missing");
}

std::string Statements::name() {
  skip_blanks();
  const std::string_view text = arguments_.substr(0, arguments_.find(" # "));
  arguments_ = {};
  return std::string(without_trailing_blanks(text));
}

FileError Statements::error(std::string_view cause) const {
  return FileError(fmt::format("{}:{}: {}", file_name_, line_, cause));
}

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (status != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

}  // namespace twinpipe::obj
