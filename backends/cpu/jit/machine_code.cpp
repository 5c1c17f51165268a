#include "twinpipe/backends/cpu/jit/machine_code.hpp"

#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/backends/cpu/jit/code_cache.hpp"
#include "twinpipe/backends/cpu/jit/llvm/object_code.hpp"

namespace twinpipe {

bool has_jit([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  return isa != Isa::baseline;
#else
  return true;
#endif
}

std::unique_ptr<cpu::MachineCode> cpu::find_machine_code(const ir::Function& function, const JitTarget& target,
                                                         IfNotCached action) {
  const std::unique_ptr<jit::GeneratedModule> module = jit::generate(function, target);
  const std::string key = module->digest();
  if (const std::optional<std::vector<std::byte>> cached = read_cached_code(key)) {
    if (std::unique_ptr<MachineCode> code = jit::load(*cached)) return code;
  }
  if (action == IfNotCached::give_up) return nullptr;
  const std::vector<std::byte> object_code = module->compile();
  write_cached_code(key, object_code);
  return jit::load(object_code);
}

}  // namespace twinpipe
