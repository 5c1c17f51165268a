#pragma once

#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

// Each `info` is without the array elements that the driver found unused.

struct LooseUniform {
  UniformInfo info{};
  GLint location = -1;
};

/// Where the driver wants a member in its block's buffer: GL 4.6 §7.6.2.1 "Uniform Buffer Object Storage".
struct BlockMember {
  UniformInfo info{};
  std::size_t offset = 0;
  std::size_t array_stride = 0;
  std::size_t matrix_stride = 0;
  bool is_row_major = false;
};

struct BlockLayout {
  std::size_t bytes = 0;
  std::vector<BlockMember> members{};
};

/// The uniforms that a linked program reads, less its samplers.
struct ActiveUniforms {
  std::vector<LooseUniform> loose{};
  std::vector<BlockLayout> blocks{};  ///< By binding point.
};

/// Finds the interface's names in a linked program, which must be in use, and points each sampler at its unit and each
/// block at its binding point. Throws ValidationError if the GLSL reads what the interface does not give it, which GL
/// would silently read as zero.
ActiveUniforms match_interface(const Api& gl, GLuint program, const ProgramDesc& desc);

/// "m" for "m[1]".
inline std::string without_subscripts(const std::string& name) { return name.substr(0, name.find('[')); }

}  // namespace twinpipe::gl
