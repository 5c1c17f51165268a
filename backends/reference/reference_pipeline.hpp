#pragma once

#include "twinpipe/backends/host/host_program.hpp"
#include "twinpipe/backends/host/host_resources.hpp"
#include "twinpipe/pipeline/shader/invocation.hpp"

namespace twinpipe {

class Observer;

using ReferenceBuffer = HostResource<BufferDesc, ByteStore>;
using ReferenceProgram = HostResource<ProgramDesc, ProgramStore>;

/// Too large for the stack.
struct ShaderScratch {
  VertexBatch vertices;
  FragmentBatch fragments;
};

void run_clear(const Clear& clear);

/// The whole pipeline, for one draw. The observer may be null.
void run_draw(const Draw& draw, std::size_t index, ShaderScratch& scratch, Observer* observer);

}  // namespace twinpipe
