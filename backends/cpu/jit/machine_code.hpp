#pragma once

#include <memory>

#include "twinpipe/pipeline/ir/code.hpp"
#include "twinpipe/pipeline/state/isa.hpp"

namespace twinpipe::cpu {

struct JitTarget {
  Isa isa;
  int width;      ///< Of a register.
  int registers;  ///< That each value has.

  int lanes() const { return width * registers; }
};

/// A function compiled and loaded.
class MachineCode {
 public:
  MachineCode() = default;
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  virtual ~MachineCode() = default;

  /// For a multiple of the target's lanes. It is valid while this object lives.
  virtual ir::Entry entry() const = 0;
};

enum class IfNotCached { compile, give_up };

/// From the cache on disk, or else compiled and put there. Null if it gives up, as it always does in a build with no
/// JIT.
std::unique_ptr<MachineCode> find_machine_code(const ir::Function& function, const JitTarget& target,
                                               IfNotCached action);

}  // namespace twinpipe::cpu
