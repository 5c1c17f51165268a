#pragma once

#include "twinpipe/backends/gl/cached.hpp"
#include "twinpipe/backends/gl/context.hpp"
#include "twinpipe/pipeline/state/limits.hpp"

namespace twinpipe::gl {

struct SampledTexture {
  GLuint texture = 0;
  Sampler sampler{};
};

/// A context's texture units, with GL calls only for what changes. Each unit owns one sampler object, so a sampler that
/// is animated makes no new ones.
class TextureUnits {
 public:
  explicit TextureUnits(const Api& gl);

  /// A texture's unit is its index in `textures`.
  void set_textures(std::span<const SampledTexture> textures);

  /// Makes `texture` the one that calls on GL_TEXTURE_2D act on.
  void edit(GLuint texture);

  /// To be called when a texture is deleted, since GL will give its name to another.
  void forget_textures();

 private:
  struct Unit {
    GLuint sampler_object = 0;  ///< Freed with the context.
    Cached<Sampler> sampler;
    Cached<GLuint> texture;
  };

  void activate(GLuint unit);
  void bind(GLuint unit, GLuint texture);
  void set_sampler(Unit& unit, const Sampler& sampler) const;

  const Api& gl_;
  std::array<Unit, limits::max_samplers> units_;
  Cached<GLuint> active_unit_;
};

}  // namespace twinpipe::gl
