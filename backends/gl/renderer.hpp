#pragma once

#include "twinpipe/backends/gl/fixed_function.hpp"
#include "twinpipe/backends/gl/framebuffers.hpp"
#include "twinpipe/backends/gl/texture_units.hpp"
#include "twinpipe/backends/gl/uniforms.hpp"
#include "twinpipe/backends/gl/vertex_arrays.hpp"

namespace twinpipe::gl {

/// A Draw in GL's names, with its own copy of what the command points to.
struct RecordedDraw {
  Attachments attachments{};
  GLuint program = 0;
  RenderState state{};
  Rect viewport{};
  std::optional<Rect> scissor{};

  std::vector<AttributeSource> attributes{};  ///< By location.
  GLuint index_buffer = 0;                    ///< 0 if the draw is not indexed.
  IndexType index_type = IndexType::uint32;
  GLint first = 0;
  GLsizei count = 0;

  std::vector<std::byte> uniform_bytes{};
  std::vector<SampledTexture> textures{};
};

/// An UpdateBuffer likewise.
struct RecordedUpdate {
  GLuint buffer = 0;
  BufferDesc desc{};
  std::size_t offset = 0;
  std::vector<std::byte> bytes{};
};

/// All the state of one context, and the commands that depend on it.
struct Renderer {
  explicit Renderer(const Api& api);

  /// For a program that has just been linked.
  void add_program(GLuint program, const ProgramDesc& desc);

  void execute(const RecordedDraw& draw);
  void execute(const RecordedUpdate& update) const;
  void clear(Attachments attachments, const Clear& clear);

  /// Stretches a colour texture over the window's back buffer.
  void copy_to_window(GLuint texture, Size texture_size, Size window_size);

  void delete_buffer(GLuint buffer);
  void delete_texture(GLuint texture);
  void delete_program(GLuint program);

  const Api& gl;
  FixedFunction fixed_function;
  VertexArrays vertex_arrays;
  TextureUnits texture_units;
  Framebuffers framebuffers;
  Cached<GLuint> program_in_use;  ///< With its blocks' buffers bound.
  std::map<GLuint, Uniforms> uniforms_by_program;
};

/// A scissor box may be as large as an int allows, and a driver's sums of such numbers overflow.
std::optional<Rect> scissor_within(const Target& target, const std::optional<Rect>& scissor);

}  // namespace twinpipe::gl
