#pragma once

#include "twinpipe/pipeline/shader/program.hpp"

namespace twinpipe::shader_file {

/// Makes a program of a lone fragment shader. The vertex shader suits make_screen_draw, and gives each vec2 input the
/// screen's uv. A shader with mainImage and no main gets Shadertoy's uniforms and a main, in lines before its own.
/// Throws a FileError if it has neither.
GlslSource complete_program(std::string_view fragment, const std::string& file);

}  // namespace twinpipe::shader_file
