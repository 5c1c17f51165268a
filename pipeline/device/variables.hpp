#pragma once

#include "twinpipe/pipeline/shader/program_interface.hpp"

/// Finds a program's variables. A key is a name, such as "color" or "weights[2]", or a location in decimal digits,
/// with which no GLSL name starts.
namespace twinpipe {

/// The key of a location, as in `VertexLayout{{at_location(0), {.components = 3}}}`.
inline std::string at_location(int location) { return std::to_string(location); }

/// The key of element `index` of the array `name`, or of a column of a matrix attribute.
std::string element_name(std::string_view name, std::size_t index);

struct UniformElement {
  const UniformInfo* uniform = nullptr;
  int element = 0;
};

/// The index in `interface.attributes`.
std::optional<std::size_t> find_attribute(const ProgramInterface& interface, std::string_view key);

/// The index in `interface.samplers`. An array's name finds its first element.
std::optional<std::size_t> find_sampler(const ProgramInterface& interface, std::string_view key);

/// An array's name finds its first element. Its elements have consecutive locations.
std::optional<UniformElement> find_uniform(const ProgramInterface& interface, std::string_view key);

/// "weights[2]" as "weights" and 2.
struct Subscript {
  std::string_view array;
  int index = 0;
};

/// Empty unless `name` ends in a subscript.
std::optional<Subscript> split_subscript(std::string_view name);

/// Empty if the key is a name.
std::optional<int> location_in(std::string_view key);

}  // namespace twinpipe
