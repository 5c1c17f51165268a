#pragma once

#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

/// Compiles the GLSL twin and links it into the empty `program`, with each attribute at its index in the interface.
/// Throws UnsupportedError if there is no twin, and Error, with the driver's log, if the driver refuses it.
void link_glsl_twin(const Api& gl, GLuint program, const ProgramDesc& desc);

}  // namespace twinpipe::gl
