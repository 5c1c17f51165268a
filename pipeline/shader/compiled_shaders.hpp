#pragma once

#include <typeindex>

#include "twinpipe/pipeline/shader/program.hpp"

/// Where the sources that the CMake function twinpipe_compile_shaders generates leave each shader's machine code.
namespace twinpipe {

struct CompiledCode {
  ShaderCode scalar;  ///< The baseline's alone has it.
  ShaderCode simd;
};

/// For one instruction set.
template <class... Shaders>
using CompiledTable = std::array<CompiledCode, sizeof...(Shaders)>;

/// Called only from static initialisers.
void register_shader(std::type_index shader, Isa isa, const CompiledCode& code);

/// The tables are in the order of Isa.
template <class... Shaders>
bool register_shaders(std::initializer_list<CompiledTable<Shaders...>> tables) {
  for (int isa = 0; const auto& table : tables) {
    std::size_t index = 0;
    (register_shader(typeid(Shaders), static_cast<Isa>(isa), table[index++]), ...);
    ++isa;
  }
  return true;
}

/// Replaces the program's code, if any is registered for the shader.
void use_registered_code(std::type_index shader, ProgramDesc& program);

}  // namespace twinpipe
