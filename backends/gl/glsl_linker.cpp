#include "twinpipe/backends/gl/glsl_linker.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {
namespace {

/// Shaders and programs are queried alike, through functions of the same types.
void require_success(GLuint object, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC query_log,
                     std::string_view failure) {
  GLint succeeded = GL_FALSE;
  query(object, status, &succeeded);
  if (succeeded == GL_TRUE) return;

  GLint length = 0;
  query(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(length, '\0');
  query_log(object, length, &length, log.data());
  log.resize(length);
  if (log.ends_with('\n')) log.pop_back();
  throw Error(fmt::format("{}:\n{}", failure, log));
}

void attach_shader(const Api& gl, GLuint program, GLenum stage, const std::string& source, std::string_view title) {
  const GLuint shader = gl.CreateShader(stage);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // It lives on while it is attached.

  const char* text = source.c_str();
  gl.ShaderSource(shader, 1, &text, nullptr);
  gl.CompileShader(shader);
  require_success(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog,
                  fmt::format("{} does not compile", title));
}

}  // namespace

void link_glsl_twin(const Api& gl, GLuint program, const ProgramDesc& desc) {
  const std::string title = fmt::format("program '{}'", desc.name);
  if (!desc.glsl) throw UnsupportedError(title + " has no GLSL twin, which the gl backend needs");
  attach_shader(gl, program, GL_VERTEX_SHADER, desc.glsl->vertex, "the GLSL vertex shader of " + title);
  attach_shader(gl, program, GL_FRAGMENT_SHADER, desc.glsl->fragment, "the GLSL fragment shader of " + title);

  const std::vector<AttributeInfo>& attributes = desc.interface.attributes;
  for (GLuint i = 0; i < attributes.size(); ++i) gl.BindAttribLocation(program, i, attributes[i].name.c_str());
  gl.LinkProgram(program);
  require_success(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog,
                  fmt::format("the GLSL shaders of {} do not link", title));
}

}  // namespace twinpipe::gl
