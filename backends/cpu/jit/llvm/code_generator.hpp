#pragma once

#include "twinpipe/backends/cpu/jit/machine_code.hpp"

namespace llvm {
class Module;
}

namespace twinpipe::cpu::jit {

inline constexpr const char* entry_name = "run";

/// Adds a function of that name, an ir::Entry, which refers to nothing outside the module.
void generate_entry(const ir::Function& function, const JitTarget& target, llvm::Module& module);

}  // namespace twinpipe::cpu::jit
