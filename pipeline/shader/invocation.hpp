#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "twinpipe/pipeline/stages/texture_unit.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

/// How a CPU backend calls a shader, whatever it was written in: on a batch of invocations, with a row of values for
/// each component.
namespace twinpipe {

inline constexpr int batch_capacity = 256;

/// How many invocations SIMD code runs at a time, unless it has a reason to take fewer.
constexpr int invocations_per_step(int register_width) { return register_width > 8 ? 64 : 32; }

template <class T>
struct alignas(64) BatchRow : std::array<T, batch_capacity> {};

/// What is the same for all of a draw's invocations.
struct ShaderInputs {
  const std::byte* uniforms = nullptr;
  const TextureUnit* textures = nullptr;
  void* program = nullptr;  ///< The backend's own object, for code that serves many programs.
};

/// GL 4.6 §11.1 "Vertex Shaders".
struct VertexBatch {
  int count = 0;
  BatchRow<std::uint32_t> vertex_id;
  std::array<std::array<BatchRow<float>, 4>, limits::max_vertex_attributes> attributes;

  /// The clip position, and then the varyings' components.
  std::array<BatchRow<float>, 4 + limits::max_varying_components> outputs;
};

/// GL 4.6 §15.2 "Shader Execution". If the program uses derivatives, each four invocations are a quad.
struct FragmentBatch {
  int count = 0;
  std::array<BatchRow<float>, 4> frag_coord;  ///< These three are set only for a program that uses them.
  BatchRow<std::int32_t> front_facing;
  BatchRow<std::int32_t> is_outside;  ///< Of the triangle, so that its inputs are extrapolated.

  std::array<BatchRow<float>, 4> color;
  BatchRow<float> depth;  ///< These two are written only by a program that says so.
  BatchRow<std::int32_t> discarded;

  std::array<BatchRow<float>, limits::max_varying_components> varyings;
};

}  // namespace twinpipe
