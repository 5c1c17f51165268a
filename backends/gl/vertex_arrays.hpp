#pragma once

#include "twinpipe/backends/gl/cached.hpp"
#include "twinpipe/backends/gl/context.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe::gl {

struct AttributeSource {
  VertexAttribute attribute{};
  GLuint buffer = 0;  ///< Unless the attribute is constant.

  bool operator==(const AttributeSource&) const = default;
};

/// The context's one vertex array object, with GL calls only for what changes.
class VertexArrays {
 public:
  explicit VertexArrays(const Api& gl);

  /// An attribute's location is its index in `sources`.
  void set_attributes(std::span<const AttributeSource> sources);
  void set_index_buffer(GLuint buffer);

  /// To be called when a buffer is deleted, since GL will give its name to another.
  void forget_buffers();

 private:
  void set_attribute(GLuint location, const AttributeSource& source);

  const Api& gl_;
  std::array<Cached<AttributeSource>, limits::max_vertex_attributes> sources_;
  std::size_t locations_in_use_ = 0;
  Cached<GLuint> array_buffer_;
  Cached<GLuint> index_buffer_;
};

}  // namespace twinpipe::gl
