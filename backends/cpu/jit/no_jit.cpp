#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/backends/cpu/jit/machine_code.hpp"

/// What a build with TWINPIPE_JIT=OFF has in place of machine_code.cpp.
namespace twinpipe {

bool has_jit(Isa) { return false; }

std::unique_ptr<cpu::MachineCode> cpu::find_machine_code(const ir::Function&, const JitTarget&, IfNotCached) {
  return nullptr;
}

}  // namespace twinpipe
