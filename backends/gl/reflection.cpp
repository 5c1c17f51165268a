#include "twinpipe/backends/gl/reflection.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {
namespace {

struct ActiveVariable {
  std::string name{};
  GLenum type = 0;
  GLint count = 0;
};

/// The attributes or the uniforms that the program reads, less GLSL's own.
std::vector<ActiveVariable> active_variables(const Api& gl, GLuint program, GLenum count_query, GLenum length_query,
                                             PFNGLGETACTIVEUNIFORMPROC query) {
  GLint count = 0;
  GLint longest_name = 0;
  gl.GetProgramiv(program, count_query, &count);
  gl.GetProgramiv(program, length_query, &longest_name);

  std::vector<ActiveVariable> variables;
  for (GLint i = 0; i < count; ++i) {
    ActiveVariable variable{.name = std::string(longest_name, '\0')};
    GLsizei length = 0;
    query(program, i, longest_name, &length, &variable.count, &variable.type, variable.name.data());
    variable.name.resize(length);
    constexpr std::string_view array_suffix = "[0]";
    if (variable.name.ends_with(array_suffix)) variable.name.resize(length - array_suffix.size());
    if (!variable.name.starts_with("gl_")) variables.push_back(std::move(variable));
  }
  return variables;
}

[[noreturn]] void refuse(const ProgramDesc& desc, std::string_view detail) {
  throw ValidationError(Mistake::invalid_program, fmt::format("the GLSL twin of program '{}' {}", desc.name, detail));
}

void match_attribute(const Api& gl, GLuint program, const ProgramDesc& desc, const std::string& name) {
  const std::vector<AttributeInfo>& attributes = desc.interface.attributes;
  const auto found = std::ranges::find(attributes, name, &AttributeInfo::name);
  if (found == attributes.end()) refuse(desc, fmt::format("reads attribute '{}', which the interface lacks", name));

  // A layout qualifier overrules glBindAttribLocation.
  const GLint location = gl.GetAttribLocation(program, name.c_str());
  if (const auto index = found - attributes.begin(); location != index) {
    refuse(desc, fmt::format("has attribute '{}' at location {}, and the interface at {}", name, location, index));
  }
}

void match_sampler(const Api& gl, const ProgramDesc& desc, const std::string& name, GLint location) {
  const std::vector<SamplerInfo>& samplers = desc.interface.samplers;
  const auto found = std::ranges::find(samplers, name, &SamplerInfo::name);
  if (found == samplers.end()) refuse(desc, fmt::format("reads sampler '{}', which the interface lacks", name));
  gl.Uniform1i(location, static_cast<GLint>(found - samplers.begin()));
}

UniformInfo match_uniform(const ProgramDesc& desc, const ActiveVariable& uniform) {
  const std::vector<UniformInfo>& uniforms = desc.interface.uniforms;
  const auto found = std::ranges::find(uniforms, uniform.name, &UniformInfo::name);
  if (found == uniforms.end()) refuse(desc, fmt::format("reads uniform '{}', which the interface lacks", uniform.name));
  if (uniform.type != describe(found->type).gl || uniform.count > found->count) {
    refuse(desc, fmt::format("has uniform '{}' with another type than the interface's {}{}", uniform.name,
                             name_of(found->type), found->count > 1 ? fmt::format("[{}]", found->count) : ""));
  }
  UniformInfo info = *found;
  info.count = uniform.count;
  return info;
}

}  // namespace

std::vector<UniformLocation> match_interface(const Api& gl, GLuint program, const ProgramDesc& desc) {
  for (const ActiveVariable& attribute :
       active_variables(gl, program, GL_ACTIVE_ATTRIBUTES, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH, gl.GetActiveAttrib)) {
    match_attribute(gl, program, desc, attribute.name);
  }
  std::vector<UniformLocation> locations;
  for (const ActiveVariable& uniform :
       active_variables(gl, program, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH, gl.GetActiveUniform)) {
    const GLint location = gl.GetUniformLocation(program, uniform.name.c_str());
    if (uniform.type == GL_SAMPLER_2D) {
      match_sampler(gl, desc, uniform.name, location);
    } else {
      locations.push_back({match_uniform(desc, uniform), location});
    }
  }
  return locations;
}

}  // namespace twinpipe::gl
