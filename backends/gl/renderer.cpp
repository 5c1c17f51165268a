#include "twinpipe/backends/gl/renderer.hpp"

#include "twinpipe/backends/gl/transfers.hpp"
#include "twinpipe/pipeline/stages/scissor.hpp"

namespace twinpipe::gl {

Renderer::Renderer(const Api& api)
    : gl(api), fixed_function(api), vertex_arrays(api), texture_units(api), framebuffers(api) {
  gl.Disable(GL_DITHER);  // On at first, and its pattern is the driver's own.
}

void Renderer::add_program(GLuint program, const ProgramDesc& desc) {
  program_in_use = {};
  gl.UseProgram(program);
  uniforms_by_program.try_emplace(program, gl, match_interface(gl, program, desc));
}

void Renderer::execute(const RecordedDraw& draw) {
  framebuffers.bind(draw.attachments);
  fixed_function.set_state(draw.state);
  fixed_function.set_viewport(draw.viewport);
  fixed_function.set_scissor(draw.scissor);
  Uniforms& uniforms = uniforms_by_program.at(draw.program);
  if (program_in_use.change_to(draw.program)) {
    gl.UseProgram(draw.program);
    uniforms.bind_blocks(gl);
  }
  uniforms.set(gl, draw.uniform_bytes);
  texture_units.set_textures(draw.textures);
  vertex_arrays.set_attributes(draw.attributes);

  const GLenum mode = describe(draw.state.topology).gl;
  if (draw.index_buffer == 0) {
    gl.DrawArrays(mode, draw.first, draw.count);
  } else {
    const IndexTypeRow& index = describe(draw.index_type);
    vertex_arrays.set_index_buffer(draw.index_buffer);
    gl.DrawElements(mode, draw.count, index.gl, buffer_offset(index.bytes * draw.first));
  }
}

void Renderer::execute(const RecordedUpdate& update) const {
  write_buffer(gl, update.buffer, update.desc, update.offset, update.bytes);
}

void Renderer::clear(Attachments attachments, const Clear& clear) {
  framebuffers.bind(attachments);
  fixed_function.set_scissor(scissor_within(clear.target, clear.scissor));
  GLbitfield buffers = 0;
  if (clear.color) {
    fixed_function.set_color_mask(clear.color_mask);
    gl.ClearColor(clear.color->r, clear.color->g, clear.color->b, clear.color->a);
    buffers |= GL_COLOR_BUFFER_BIT;
  }
  if (clear.depth) {
    fixed_function.set_depth_mask(true);
    gl.ClearDepth(static_cast<double>(*clear.depth));
    buffers |= GL_DEPTH_BUFFER_BIT;
  }
  gl.Clear(buffers);
}

void Renderer::copy_to_window(GLuint texture, Size texture_size, Size window_size) {
  framebuffers.bind_for_presenting({.color = texture});
  fixed_function.set_scissor(std::nullopt);
  gl.BlitFramebuffer(0, 0, texture_size.width, texture_size.height, 0, 0, window_size.width, window_size.height,
                     GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Renderer::delete_buffer(GLuint buffer) {
  vertex_arrays.forget_buffers();
  gl.DeleteBuffers(1, &buffer);
}

void Renderer::delete_texture(GLuint texture) {
  framebuffers.forget_texture(texture);
  texture_units.forget_textures();
  gl.DeleteTextures(1, &texture);
}

void Renderer::delete_program(GLuint program) {
  program_in_use = {};
  gl.UseProgram(0);  // A program in use is not freed.
  if (const auto uniforms = uniforms_by_program.extract(program)) uniforms.mapped().delete_buffers(gl);
  gl.DeleteProgram(program);
}

std::optional<Rect> scissor_within(const Target& target, const std::optional<Rect>& scissor) {
  if (!scissor) return std::nullopt;
  return scissored_pixels(target.size(), scissor);
}

}  // namespace twinpipe::gl
