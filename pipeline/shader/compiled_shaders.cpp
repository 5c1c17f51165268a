#include "twinpipe/pipeline/shader/compiled_shaders.hpp"

#include <map>

namespace twinpipe {
namespace {

auto& registry() {
  static std::map<std::type_index, std::array<CompiledCode, isa_count>> shaders;
  return shaders;
}

}  // namespace

void register_shader(std::type_index shader, Isa isa, const CompiledCode& code) {
  registry()[shader][static_cast<std::size_t>(isa)] = code;
}

void use_registered_code(std::type_index shader, ProgramDesc& program) {
  const auto found = registry().find(shader);
  if (found == registry().end()) return;
  program.scalar = found->second.front().scalar;
  for (std::size_t isa = 0; isa < isa_count; ++isa) program.simd[isa] = found->second[isa].simd;
}

}  // namespace twinpipe
