#include "twinpipe/pipeline/device/variables.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace twinpipe {
namespace {

std::optional<int> parse_digits(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < 0) return std::nullopt;
  return value;
}

template <class Info>
std::optional<std::size_t> index_of(const std::vector<Info>& variables, std::string_view key) {
  const std::optional<int> location = location_in(key);
  const auto found = location ? std::ranges::find(variables, *location, &Info::location)
                              : std::ranges::find(variables, key, &Info::name);
  if (found == variables.end()) return std::nullopt;
  return found - variables.begin();
}

}  // namespace

std::string element_name(std::string_view name, std::size_t index) { return fmt::format("{}[{}]", name, index); }

std::optional<int> location_in(std::string_view key) { return parse_digits(key); }

std::optional<Subscript> split_subscript(std::string_view name) {
  const std::size_t bracket = name.rfind('[');
  if (bracket == std::string_view::npos || !name.ends_with(']')) return std::nullopt;
  const std::optional<int> index = parse_digits(name.substr(bracket + 1, name.size() - bracket - 2));
  if (!index) return std::nullopt;
  return Subscript{name.substr(0, bracket), *index};
}

std::optional<std::size_t> find_attribute(const ProgramInterface& interface, std::string_view key) {
  return index_of(interface.attributes, key);
}

std::optional<std::size_t> find_sampler(const ProgramInterface& interface, std::string_view key) {
  const std::optional<std::size_t> index = index_of(interface.samplers, key);
  return index ? index : index_of(interface.samplers, element_name(key, 0));
}

std::optional<UniformElement> find_uniform(const ProgramInterface& interface, std::string_view key) {
  const std::optional<int> location = location_in(key);
  const std::optional<Subscript> subscript = split_subscript(key);
  for (const UniformInfo& uniform : interface.uniforms) {
    int element = -1;
    if (location && uniform.location >= 0) element = *location - uniform.location;
    if (subscript && subscript->array == uniform.name) element = subscript->index;
    if (key == uniform.name) element = 0;
    if (element >= 0 && element < uniform.count) return UniformElement{&uniform, element};
  }
  return std::nullopt;
}

}  // namespace twinpipe
