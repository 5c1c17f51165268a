#pragma once

#include "twinpipe/pipeline/ir/code.hpp"
#include "twinpipe/pipeline/shader/invocation.hpp"
#include "twinpipe/pipeline/shader/program.hpp"
#include "twinpipe/pipeline/stages/interpolation.hpp"

namespace twinpipe {

/// What a draw on the CPU needs of its program. ShaderInputs::program points to it.
struct ProgramStore {
  explicit ProgramStore(const ProgramDesc& desc);

  static ProgramStore& of(const ShaderInputs& inputs) { return *static_cast<ProgramStore*>(inputs.program); }

  /// Roughly.
  std::size_t size_in_bytes() const {
    return sizeof(*this) + (glsl ? (glsl->vertex.code.size() + glsl->fragment.code.size()) * 64 : 0);
  }

  /// Throws UnsupportedError if a function is missing.
  void use(const ShaderCode& chosen);

  /// Runs one of `glsl`'s functions, on any thread. Throws a ShaderError if it passes the loop limit.
  void run(const ir::Function& function, ir::Entry entry, const ShaderInputs& inputs, void* batch, int count) const;

  std::string name;
  ProgramInterface interface;
  int varying_count;
  Qualifiers qualifiers;
  std::shared_ptr<const ir::Program> glsl;
  ShaderCode code;
};

}  // namespace twinpipe
