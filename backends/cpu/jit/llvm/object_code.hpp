#pragma once

#include <span>

#include "twinpipe/backends/cpu/jit/machine_code.hpp"

/// All that the library with LLVM in it exports.
namespace twinpipe::cpu::jit {

/// A function as LLVM's own IR, which takes next to no time to make.
class GeneratedModule {
 public:
  GeneratedModule() = default;
  GeneratedModule(const GeneratedModule&) = delete;
  GeneratedModule& operator=(const GeneratedModule&) = delete;
  virtual ~GeneratedModule() = default;

  /// A hex digest of all that the object code depends on.
  virtual std::string digest() const = 0;
  /// Call it once.
  virtual std::vector<std::byte> compile() = 0;
};

std::unique_ptr<GeneratedModule> generate(const ir::Function& function, const JitTarget& target);

/// Null if the system refuses executable memory.
std::unique_ptr<MachineCode> load(std::span<const std::byte> object_code);

}  // namespace twinpipe::cpu::jit
