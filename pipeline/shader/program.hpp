#pragma once

#include <string>
#include <vector>

#include "twinpipe/pipeline/state/isa.hpp"
#include "twinpipe/pipeline/state/resources.hpp"

namespace twinpipe {

/// The type of a uniform that is not a sampler.
enum class UniformType { float1, vec2, vec3, vec4, int1, bool1, mat2, mat3, mat4 };

struct UniformTypeRow {
  UniformType value;
  std::string_view name;  ///< As in GLSL.
  std::uint32_t gl;
  int rows;
  int columns;
  bool is_float;  ///< Otherwise an int32; a bool is 0 or 1.

  constexpr std::size_t bytes() const { return std::size_t{4} * rows * columns; }
};

constexpr auto enum_rows(UniformType) {
  using enum UniformType;
  return std::to_array<UniformTypeRow>({
      {float1, "float", 0x1406, 1, 1, true},
      {vec2, "vec2", 0x8B50, 2, 1, true},
      {vec3, "vec3", 0x8B51, 3, 1, true},
      {vec4, "vec4", 0x8B52, 4, 1, true},
      {int1, "int", 0x1404, 1, 1, false},
      {bool1, "bool", 0x8B56, 1, 1, false},
      {mat2, "mat2", 0x8B5A, 2, 2, true},
      {mat3, "mat3", 0x8B5B, 3, 3, true},
      {mat4, "mat4", 0x8B5C, 4, 4, true},
  });
}

/// A uniform's place in a draw's uniform bytes: 4-byte components with no padding, matrices column by column.
struct UniformInfo {
  std::string name;
  UniformType type = UniformType::float1;
  int count = 1;  ///< Of array elements.
  std::size_t offset = 0;

  std::size_t bytes() const { return describe(type).bytes() * static_cast<std::size_t>(count); }
};

/// An attribute or a varying: a float or a vector of floats.
struct VariableInfo {
  std::string name;
  int components = 4;
};

/// What a program reads and writes. An attribute's location and a sampler's unit are its index here.
struct ProgramInterface {
  std::vector<VariableInfo> attributes{};
  std::vector<VariableInfo> varyings{};
  std::vector<UniformInfo> uniforms{};
  std::vector<std::string> samplers{};
  std::vector<std::byte> default_uniforms{};  ///< Uniform bytes with each uniform's initial value; gives their size.

  bool uses_derivatives = true;  ///< Implicit ones, in texture lookups, included.
  bool uses_fragment_builtins = false;
  bool may_discard = false;
  bool writes_depth = false;

  int varying_components() const {
    int total = 0;
    for (const VariableInfo& varying : varyings) total += varying.components;
    return total;
  }
};

/// Uniforms for a program that is known only at run time, laid out as its ProgramInterface says.
struct UntypedUniforms {
  std::vector<std::byte> bytes{};
  std::vector<TextureBinding> textures{};
};

struct GlslSource {
  std::string vertex{};
  std::string fragment{};
};

struct ShaderInputs;
struct VertexBatch;
struct FragmentBatch;

/// A program's machine code for one lane type. See invocation.hpp.
struct ShaderCode {
  void (*vertex)(const ShaderInputs&, VertexBatch&) = nullptr;
  void (*fragment)(const ShaderInputs&, FragmentBatch&) = nullptr;
};

/// A program for every backend. `program_desc<Shader>()` makes one from a C++ shader.
struct ProgramDesc {
  std::string name{};
  ProgramInterface interface{};
  ShaderCode scalar{};                       ///< For `reference`.
  std::array<ShaderCode, isa_count> simd{};  ///< For `cpu`, by Isa. Only the baseline's must be there.
  std::optional<GlslSource> glsl{};          ///< For `gl`: the twin, which uses the same names.
};

using Program = Handle<ProgramDesc>;

}  // namespace twinpipe
