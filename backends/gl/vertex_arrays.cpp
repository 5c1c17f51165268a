#include "twinpipe/backends/gl/vertex_arrays.hpp"

namespace twinpipe::gl {

VertexArrays::VertexArrays(const Api& gl) : gl_(gl) {
  GLuint vertex_array = 0;  // Freed with the context.
  gl_.GenVertexArrays(1, &vertex_array);
  gl_.BindVertexArray(vertex_array);
}

void VertexArrays::set_attributes(std::span<const AttributeSource> sources) {
  for (GLuint location = 0; location < sources.size(); ++location) set_attribute(location, sources[location]);
  for (auto location = static_cast<GLuint>(sources.size()); location < locations_in_use_; ++location) {
    set_attribute(location, {constant_attribute()});
  }
  locations_in_use_ = sources.size();
}

void VertexArrays::set_index_buffer(GLuint buffer) {
  if (index_buffer_.change_to(buffer)) gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
}

void VertexArrays::forget_buffers() {
  sources_ = {};
  array_buffer_ = {};
  index_buffer_ = {};
}

void VertexArrays::set_attribute(GLuint location, const AttributeSource& source) {
  if (!sources_[location].change_to(source)) return;
  const VertexAttribute& attribute = source.attribute;
  if (attribute.constant) {
    gl_.DisableVertexAttribArray(location);
    gl_.VertexAttrib4fv(location, attribute.constant->data());
    return;
  }
  if (array_buffer_.change_to(source.buffer)) gl_.BindBuffer(GL_ARRAY_BUFFER, source.buffer);
  gl_.EnableVertexAttribArray(location);
  gl_.VertexAttribPointer(location, attribute.components, describe(attribute.type).gl,
                          attribute.normalized ? GL_TRUE : GL_FALSE, static_cast<GLsizei>(attribute.stride),
                          buffer_offset(attribute.offset));
}

}  // namespace twinpipe::gl
