#pragma once

#include "twinpipe/pipeline/glsl/diagnostics.hpp"

namespace twinpipe::glsl {

enum class Stage { vertex, fragment };

inline constexpr std::array all_stages{Stage::vertex, Stage::fragment};

/// One for each Stage.
template <class T>
struct PerStage : std::array<T, all_stages.size()> {
  T& operator[](Stage stage) { return this->at(static_cast<std::size_t>(stage)); }
  const T& operator[](Stage stage) const { return this->at(static_cast<std::size_t>(stage)); }
};

using Spirv = std::vector<std::uint32_t>;

/// Parses and links with glslang, and converts with no optimisation, so that names and lines stay. A text with no
/// #version is GLSL 1.10 or, if it compiles only so, GLSL ES 1.00, and then it is given that #version.
PerStage<Spirv> compile_to_spirv(PerStage<ShaderText>& shaders);

}  // namespace twinpipe::glsl
