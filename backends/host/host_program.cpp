#include "twinpipe/backends/host/host_program.hpp"

#include <fmt/format.h>

#include "twinpipe/backends/host/host_memory.hpp"
#include "twinpipe/pipeline/state/errors.hpp"

namespace twinpipe {

ProgramStore::ProgramStore(const ProgramDesc& desc)
    : name(desc.name),
      interface(desc.interface),
      varying_count(interface.varying_components()),
      qualifiers(interface.varying_components(Interpolation::smooth),
                 interface.varying_components(Interpolation::noperspective)),
      glsl(desc.compiled_glsl) {}

void ProgramStore::use(const ShaderCode& chosen) {
  if (chosen.vertex == nullptr || chosen.fragment == nullptr) {
    throw UnsupportedError(
        fmt::format("program '{}' has no code for the CPU; program_desc and glsl_program make some", name));
  }
  code = chosen;
}

void ProgramStore::run(const ir::Function& function, ir::Entry entry, const ShaderInputs& inputs, void* batch,
                       int count) const {
  thread_local HostMemory scratch;
  if (scratch.bytes().size() < function.scratch_bytes()) scratch = HostMemory(function.scratch_bytes());
  if (!entry(function, inputs, batch, count, scratch.bytes().data())) {
    throw ShaderError(fmt::format(
        "{}: an invocation passed the loop limit of {} iterations; if the loop is not endless, raise the limit",
        function.name, glsl->loop_limit));
  }
}

}  // namespace twinpipe
