#include "twinpipe/backends/gl/uniforms.hpp"

#include <cstring>

namespace twinpipe::gl {
namespace {

constexpr std::size_t component_bytes = 4;

void send(const Api& gl, const LooseUniform& uniform, const void* value) {
  const UniformTypeRow& type = describe(uniform.info.type);
  const int count = uniform.info.count;
  if (type.columns > 1) {
    const std::array by_shape{gl.UniformMatrix2fv,   gl.UniformMatrix2x3fv, gl.UniformMatrix2x4fv,
                              gl.UniformMatrix3x2fv, gl.UniformMatrix3fv,   gl.UniformMatrix3x4fv,
                              gl.UniformMatrix4x2fv, gl.UniformMatrix4x3fv, gl.UniformMatrix4fv};
    by_shape[3 * (type.columns - 2) + type.rows - 2](uniform.location, count, GL_FALSE,
                                                     static_cast<const GLfloat*>(value));
  } else if (type.scalar == ScalarKind::float32) {
    const std::array by_rows{gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv};
    by_rows[type.rows - 1](uniform.location, count, static_cast<const GLfloat*>(value));
  } else if (type.scalar == ScalarKind::uint32) {
    const std::array by_rows{gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv, gl.Uniform4uiv};
    by_rows[type.rows - 1](uniform.location, count, static_cast<const GLuint*>(value));
  } else {
    const std::array by_rows{gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv};
    by_rows[type.rows - 1](uniform.location, count, static_cast<const GLint*>(value));
  }
}

/// The bytes of a buffer that must be sent again. It is empty while `first` is past `end`.
struct ChangedRange {
  std::size_t first = SIZE_MAX;
  std::size_t end = 0;
};

/// Copies a member's tightly packed components to their places in its block.
void scatter(const BlockMember& member, const std::byte* packed, std::span<std::byte> block, ChangedRange& changed) {
  const UniformTypeRow& type = describe(member.info.type);
  const bool is_by_rows = member.is_row_major && type.columns > 1;
  const std::size_t row_stride = is_by_rows ? member.matrix_stride : component_bytes;
  const std::size_t column_stride = is_by_rows ? component_bytes : member.matrix_stride;
  for (int element = 0; element < member.info.count; ++element) {
    for (int column = 0; column < type.columns; ++column) {
      for (int row = 0; row < type.rows; ++row, packed += component_bytes) {
        const std::size_t place =
            member.offset + element * member.array_stride + column * column_stride + row * row_stride;
        if (std::memcmp(&block[place], packed, component_bytes) == 0) continue;
        std::memcpy(&block[place], packed, component_bytes);
        changed = {std::min(changed.first, place), std::max(changed.end, place + component_bytes)};
      }
    }
  }
}

}  // namespace

Uniforms::Uniforms(const Api& gl, ActiveUniforms active) : loose_(std::move(active.loose)) {
  for (BlockLayout& layout : active.blocks) {
    Block block{std::move(layout.members), std::vector<std::byte>(layout.bytes)};
    gl.GenBuffers(1, &block.buffer);
    gl.BindBuffer(GL_UNIFORM_BUFFER, block.buffer);
    gl.BufferData(GL_UNIFORM_BUFFER, std::ssize(block.contents), block.contents.data(), GL_DYNAMIC_DRAW);
    blocks_.push_back(std::move(block));
  }
}

void Uniforms::bind_blocks(const Api& gl) const {
  for (GLuint binding = 0; binding < blocks_.size(); ++binding) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, binding, blocks_[binding].buffer);
  }
}

void Uniforms::set(const Api& gl, const std::vector<std::byte>& bytes) {
  for (const LooseUniform& uniform : loose_) {
    if (has_changed(uniform.info, bytes)) send(gl, uniform, &bytes[uniform.info.offset]);
  }
  for (Block& block : blocks_) update(gl, block, bytes);
  sent_ = bytes;
}

void Uniforms::delete_buffers(const Api& gl) const {
  for (const Block& block : blocks_) gl.DeleteBuffers(1, &block.buffer);
}

bool Uniforms::has_changed(const UniformInfo& uniform, const std::vector<std::byte>& bytes) const {
  return sent_.empty() || std::memcmp(&sent_[uniform.offset], &bytes[uniform.offset], uniform.bytes()) != 0;
}

void Uniforms::update(const Api& gl, Block& block, const std::vector<std::byte>& bytes) const {
  ChangedRange changed;
  for (const BlockMember& member : block.members) {
    if (has_changed(member.info, bytes)) scatter(member, &bytes[member.info.offset], block.contents, changed);
  }
  if (changed.first > changed.end) return;
  gl.BindBuffer(GL_UNIFORM_BUFFER, block.buffer);
  gl.BufferSubData(GL_UNIFORM_BUFFER, static_cast<GLintptr>(changed.first),
                   static_cast<GLsizeiptr>(changed.end - changed.first), &block.contents[changed.first]);
}

}  // namespace twinpipe::gl
