#pragma once

#include "twinpipe/pipeline/stages/texture_image.hpp"
#include "twinpipe/pipeline/state/sampler.hpp"

namespace twinpipe {

/// Where a lookup's λbase and bias come from: GL 4.6 §8.14.1.
enum class LodSource {
  derivatives,
  biased_derivatives,  ///< `lod` is the shader's bias.
  given,               ///< `lod` is λbase.
};

/// One texture function called by many invocations, each four of which are a quad.
struct TextureLookup {
  static constexpr int capacity = 128;
  using Row = std::array<float, capacity>;

  alignas(64) Row s, t, lod;
  std::array<Row, 4> color;  ///< The result.
  int count;                 ///< A multiple of 4.
  LodSource lod_source;
};

/// A texture with its sampler, as a draw sees it. Shaders only call `sample`, so they do not depend on either.
struct TextureUnit {
  void (*sample)(const TextureUnit&, TextureLookup&) = nullptr;
  const TextureLayout* layout = nullptr;
  const std::uint32_t* texels = nullptr;
  Sampler sampler;
  void* context = nullptr;  ///< For whoever supplies `sample`.
};

}  // namespace twinpipe
