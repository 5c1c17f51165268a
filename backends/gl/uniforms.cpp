#include "twinpipe/backends/gl/uniforms.hpp"

#include <cstring>

namespace twinpipe::gl {
namespace {

void send(const Api& gl, const UniformLocation& uniform, const void* value) {
  const UniformTypeRow& type = describe(uniform.info.type);
  const int count = uniform.info.count;
  if (type.columns > 1) {
    const std::array by_columns{gl.UniformMatrix2fv, gl.UniformMatrix3fv, gl.UniformMatrix4fv};
    by_columns[type.columns - 2](uniform.location, count, GL_FALSE, static_cast<const GLfloat*>(value));
  } else if (type.scalar == ScalarKind::float32) {
    const std::array by_rows{gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv};
    by_rows[type.rows - 1](uniform.location, count, static_cast<const GLfloat*>(value));
  } else {
    gl.Uniform1iv(uniform.location, count, static_cast<const GLint*>(value));
  }
}

}  // namespace

void Uniforms::set(const Api& gl, const std::vector<std::byte>& bytes) {
  for (const UniformLocation& uniform : locations_) {
    const std::size_t offset = uniform.info.offset;
    if (sent_.empty() || std::memcmp(&sent_[offset], &bytes[offset], uniform.info.bytes()) != 0) {
      send(gl, uniform, &bytes[offset]);
    }
  }
  sent_ = bytes;
}

}  // namespace twinpipe::gl
