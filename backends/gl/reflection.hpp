#pragma once

#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

struct UniformLocation {
  UniformInfo info{};  ///< Without the array elements that the driver found unused.
  GLint location = -1;
};

/// Finds the interface's names in a linked program, which must be in use: points each sampler at its unit, and returns
/// the other uniforms that the GLSL reads. Throws ValidationError if it reads what the interface does not give it,
/// which GL would silently read as zero.
std::vector<UniformLocation> match_interface(const Api& gl, GLuint program, const ProgramDesc& desc);

}  // namespace twinpipe::gl
