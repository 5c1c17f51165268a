#include "twinpipe/pipeline/device/pipeline.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "twinpipe/pipeline/device/validation.hpp"

namespace twinpipe {
namespace {

std::vector<VertexAttribute> interleaved_floats(const std::vector<AttributeInfo>& variables) {
  std::vector<VertexAttribute> attributes;
  std::size_t vertex_bytes = 0;
  for (const AttributeInfo& variable : variables) {
    attributes.push_back({.components = variable.components, .offset = vertex_bytes});
    vertex_bytes += attributes.back().value_bytes();
  }
  for (VertexAttribute& attribute : attributes) attribute.stride = vertex_bytes;
  return attributes;
}

}  // namespace

std::vector<VertexAttribute> resolve_layout(const ProgramDesc& program, const VertexLayout& layout) {
  const std::vector<AttributeInfo>& variables = program.interface.attributes;
  if (layout.empty()) return interleaved_floats(variables);

  std::vector<std::string_view> names(variables.size());
  std::ranges::transform(variables, names.begin(), &AttributeInfo::name);
  for (const auto& [name, attribute] : layout) {
    if (std::ranges::find(names, name) == names.end()) {
      throw ValidationError(Mistake::unknown_name, fmt::format("the layout names '{}'; allowed for program '{}': {}",
                                                               name, program.name, fmt::join(names, ", ")));
    }
    validate(attribute, name);
  }

  std::vector<VertexAttribute> attributes;
  for (const AttributeInfo& variable : variables) {
    const auto found = layout.find(variable.name);
    if (found == layout.end() && variable.is_used) {
      throw ValidationError(
          Mistake::invalid_layout,
          fmt::format("the layout lacks attribute '{}' of program '{}'; allowed: an array or a constant for each of {}",
                      variable.name, program.name, fmt::join(names, ", ")));
    }
    attributes.push_back(found != layout.end() ? found->second : constant_attribute());
  }
  return attributes;
}

}  // namespace twinpipe
