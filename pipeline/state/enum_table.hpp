#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace twinpipe {

/// An enum is described once, by an overload of `enum_rows` that lists its values in order. A row has at least these
/// fields; `name` is the spelling in scene files, on the command line and in messages.
template <class Enum>
struct EnumRow {
  Enum value;
  std::string_view name;
  std::uint32_t gl = 0;
};

template <class Enum>
inline constexpr auto enum_table = [] {
  constexpr auto rows = enum_rows(Enum{});
  static_assert(
      [&] {
        for (std::size_t i = 0; i < rows.size(); ++i) {
          if (static_cast<std::size_t>(rows[i].value) != i) return false;
        }
        return true;
      }(),
      "rows must be in the order of the enum");
  return rows;
}();

template <class Enum>
constexpr bool is_valid(Enum value) {
  return static_cast<std::size_t>(value) < enum_table<Enum>.size();
}

template <class Enum>
constexpr const auto& describe(Enum value) {
  return enum_table<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return describe(value).name;
}

template <class Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  for (const auto& row : enum_table<Enum>) {
    if (row.name == name) return row.value;
  }
  return std::nullopt;
}

template <class Enum>
std::vector<std::string_view> names_of() {
  std::vector<std::string_view> names;
  names.reserve(enum_table<Enum>.size());
  for (const auto& row : enum_table<Enum>) names.push_back(row.name);
  return names;
}

}  // namespace twinpipe
