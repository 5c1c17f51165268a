#include "twinpipe/backends/gl/glsl_linker.hpp"

#include <set>

#include <fmt/format.h>

#include "twinpipe/backends/gl/glsl_text.hpp"
#include "twinpipe/backends/gl/reflection.hpp"

namespace twinpipe::gl {
namespace {

/// The driver's log, or nothing if all went well.
using Failure = std::optional<std::string>;

/// Shaders and programs are queried alike, through functions of the same types.
Failure failure_of(GLuint object, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC query_log) {
  GLint succeeded = GL_FALSE;
  query(object, status, &succeeded);
  if (succeeded == GL_TRUE) return std::nullopt;

  GLint length = 0;
  query(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(length, '\0');
  query_log(object, length, &length, log.data());
  log.resize(length);
  if (log.ends_with('\n')) log.pop_back();
  return log;
}

Failure compile(const Api& gl, GLuint shader, const std::string& text, const SourceOrigin& origin = {}) {
  const char* letters = text.c_str();
  gl.ShaderSource(shader, 1, &letters, nullptr);
  gl.CompileShader(shader);
  const Failure log = failure_of(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog);
  return log ? Failure(locate_log(*log, origin)) : std::nullopt;
}

Failure link(const Api& gl, GLuint program) {
  gl.LinkProgram(program);
  return failure_of(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog);
}

/// GL has no list of versions before 4.3, but a driver can be asked to compile nothing.
bool takes_version(const Api& gl, GLuint shader, const GlslVersion& version) {
  return !compile(gl, shader, version.directive() + "\nvoid main() {}\n");
}

/// The core versions to try in place of one that the driver lacks, newest first. GL 3.3 guarantees only 3.30, which
/// still has `attribute`, `varying` and gl_FragColor. GL 4.6 guarantees nothing before 1.40 (§1.3.1).
std::vector<GlslVersion> stand_ins_for(const GlslVersion& version) {
  const bool is_later_es = version.profile == "es" && version.number > 300;
  std::vector<GlslVersion> versions;
  for (const int number : {460, 450, 440, 430, 420, 410, 400, 330}) {
    if (is_later_es || number <= std::max(version.number, 330)) versions.push_back({number});
  }
  return versions;
}

/// For text whose version the driver lacks. It must not be able to tell that it runs as another.
void compile_as_other_version(const Api& gl, GLuint shader, const std::string& text, const SourceOrigin& origin) {
  const GlslVersion version = version_of(text);
  std::string reason = asks_for_its_version(text) ? ", and the shader uses a macro that depends on the version" : "";
  for (const GlslVersion& other : reason.empty() ? stand_ins_for(version) : std::vector<GlslVersion>{}) {
    if (!takes_version(gl, shader, other)) continue;
    const auto [other_text, other_origin] = with_version(text, origin, other);
    const Failure log = compile(gl, shader, other_text, other_origin);
    if (!log) return;
    if (reason.empty()) reason = fmt::format(", and does not compile the shader as '{}':\n{}", other.directive(), *log);
  }
  throw UnsupportedError(fmt::format("{}: the OpenGL driver lacks '{}'{}", origin.file, version.directive(), reason));
}

void attach_shader(const Api& gl, GLuint program, GLenum stage, const std::string& text, const SourceOrigin& origin,
                   std::string_view program_name) {
  const GLuint shader = gl.CreateShader(stage);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // It lives on while it is attached.

  // Mesa passes any text that is in its disk cache, even from a compatibility context, and then fails to link it.
  const GlslVersion version = version_of(text);
  if (version.profile == "compatibility" && !takes_version(gl, shader, version)) {
    compile_as_other_version(gl, shader, text, origin);
    return;
  }
  const Failure log = compile(gl, shader, text, origin);
  if (!log) return;
  if (takes_version(gl, shader, version)) {
    throw ShaderError(fmt::format("{}: the OpenGL driver does not compile this shader of program '{}':\n{}",
                                  origin.file, program_name, *log));
  }
  compile_as_other_version(gl, shader, text, origin);
}

/// A matrix or an array is bound by its first column or element, and the others follow.
void bind_attributes(const Api& gl, GLuint program, const std::vector<AttributeInfo>& attributes) {
  std::set<std::string> bound;
  for (const AttributeInfo& attribute : attributes) {
    const std::string name = without_subscripts(attribute.name);
    if (bound.insert(name).second) gl.BindAttribLocation(program, attribute.location, name.c_str());
  }
}

/// GL 4.6 §15.2.3 "Shader Outputs" lets the linker number the outputs that declare no location. The CPU backends draw
/// the first, so this links again if the driver has chosen another.
Failure draw_first_output(const Api& gl, GLuint program, const std::string& fragment_text) {
  for (const std::string& word : global_words(fragment_text)) {
    const GLint location = gl.GetFragDataLocation(program, word.c_str());
    if (location == 0) break;
    if (location < 0) continue;
    gl.BindFragDataLocation(program, 0, word.c_str());
    if (!link(gl, program)) break;
    gl.BindFragDataLocation(program, location, word.c_str());  // Another output declares location 0.
    return link(gl, program);
  }
  return std::nullopt;
}

}  // namespace

void link_glsl(const Api& gl, GLuint program, const ProgramDesc& desc) {
  if (!desc.glsl) {
    throw UnsupportedError(fmt::format("program '{}' has no GLSL twin, which the gl backend needs", desc.name));
  }
  const GlslSource& glsl = *desc.glsl;
  attach_shader(gl, program, GL_VERTEX_SHADER, glsl.vertex, glsl.vertex_origin, desc.name);
  attach_shader(gl, program, GL_FRAGMENT_SHADER, glsl.fragment, glsl.fragment_origin, desc.name);
  bind_attributes(gl, program, desc.interface.attributes);

  Failure log = link(gl, program);
  if (!log) log = draw_first_output(gl, program, glsl.fragment);
  if (log) {
    throw ShaderError(fmt::format("{} and {}: the OpenGL driver does not link these shaders of program '{}':\n{}",
                                  glsl.vertex_origin.file, glsl.fragment_origin.file, desc.name, *log));
  }
}

}  // namespace twinpipe::gl
