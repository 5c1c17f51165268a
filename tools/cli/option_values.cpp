#include "twinpipe/tools/cli/option_values.hpp"

#include <charconv>
#include <limits>

#include <fmt/core.h>

#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe::cli {
namespace {

constexpr int max_threads = 256;

template <class Number>
std::optional<Number> parse_number(std::string_view text, Number lowest, Number highest) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool valid = error == std::errc{} && stop == text.data() + text.size() && value >= lowest && value <= highest;
  return valid ? std::optional(value) : std::nullopt;
}

}  // namespace

Size parse_size(std::string_view text) {
  if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const std::optional<int> width = parse_number(text.substr(0, cross), 1, limits::max_texture_size);
    const std::optional<int> height = parse_number(text.substr(cross + 1), 1, limits::max_texture_size);
    if (width && height) return {*width, *height};
  }
  throw Error(
      fmt::format("'{}' is not a size such as 1920x1080, with sides from 1 to {}", text, limits::max_texture_size));
}

float parse_time(std::string_view text) {
  constexpr float largest = std::numeric_limits<float>::max();
  if (const std::optional<float> time = parse_number(text, -largest, largest)) return *time;
  throw Error(fmt::format("'{}' is not a number of seconds such as 2.5", text));
}

int parse_threads(std::string_view text) {
  if (const std::optional<int> threads = parse_number(text, 1, max_threads)) return *threads;
  throw Error(fmt::format("'{}' is not a whole number from 1 to {}", text, max_threads));
}

}  // namespace twinpipe::cli
