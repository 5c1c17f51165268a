#pragma once

#include "twinpipe/pipeline/glsl/spirv_module.hpp"

/// A program's global variables under the names that GL gives them.
namespace twinpipe::glsl {

/// A part of a variable that has a name of its own: a scalar, a vector, a matrix or a sampler, or an array of one of
/// them.
struct Leaf {
  std::string name;
  Id variable;
  std::size_t offset;  ///< Within the variable, in single numbers.
  const Type* type;    ///< Of one element.
  std::uint32_t count = 1;
  bool is_array = false;
  std::string block{};  ///< If it lies in one, with its index in an array of blocks.
  std::optional<spv::BuiltIn> builtin{};
  std::optional<std::uint32_t> location{};  ///< As declared.
  Interpolation interpolation = Interpolation::smooth;

  std::size_t size() const { return type->size * count; }
  /// As GLSL spells it, such as "vec3[2]".
  std::string type_name(const Module& module) const;
  std::string_view name_in_block() const;
  /// The word to look for in the text.
  std::string_view last_word() const;
};

/// Of all the global variables of a storage class, in order. Throws a ShaderError for a variable that is too large, or
/// that is used and cannot be supported.
std::vector<Leaf> leaves_of(const Module& module, spv::StorageClass storage);

/// Where a stage's uniform variables lie in the uniform bytes, and which texture unit each sampler among them is.
struct UniformPlaces {
  std::map<Id, std::uint32_t> first_word;
  std::map<std::uint32_t, std::uint32_t> unit_at_word;
};

/// Fills in the interface's uniforms, samplers and initial values. The stages share a uniform that both declare.
PerStage<UniformPlaces> lay_out_uniforms(const PerStage<const Module*>& modules, ProgramInterface& interface);

/// Fills in the interface's attributes, and returns for each the leaf that it is a part of, and its offset in the leaf.
std::vector<std::pair<Leaf, std::size_t>> lay_out_attributes(const Module& vertex, ProgramInterface& interface);

}  // namespace twinpipe::glsl
