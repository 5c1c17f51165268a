#pragma once

#include <cstddef>

/// What every device accepts. Past a limit, a call is refused with a ValidationError.
namespace twinpipe::limits {

inline constexpr int max_texture_size = 16384;  ///< Width and height of textures, targets and viewports.
inline constexpr int max_texture_levels = 15;
inline constexpr int max_viewport_offset = 16384;  ///< The viewport's corner, either side of zero.
inline constexpr std::size_t max_buffer_bytes = (std::size_t{1} << 31) - 1;
inline constexpr int max_vertex_attributes = 16;
inline constexpr std::size_t max_vertex_stride = 2048;
inline constexpr int max_varying_components = 64;
inline constexpr int max_samplers = 16;
inline constexpr std::size_t max_uniform_bytes = 65536;
inline constexpr float max_lod_bias = 16;  ///< Larger biases are clamped, as in GL.

// Past these, GLSL is refused with a ShaderError.
inline constexpr std::size_t max_glsl_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_glsl_variable_components = 65536;
inline constexpr std::size_t max_glsl_operations = 1'000'000;  ///< Of single numbers, with every call inlined.
inline constexpr int max_glsl_nesting = 200;                   ///< Of loops and calls.
/// The iterations of all an invocation's loops together. GlslOptions changes it.
inline constexpr unsigned default_loop_limit = 4'000'000;

}  // namespace twinpipe::limits
