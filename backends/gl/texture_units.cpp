#include "twinpipe/backends/gl/texture_units.hpp"

namespace twinpipe::gl {

TextureUnits::TextureUnits(const Api& gl) : gl_(gl) {
  for (GLuint unit = 0; unit < units_.size(); ++unit) {
    gl_.GenSamplers(1, &units_[unit].sampler_object);
    gl_.BindSampler(unit, units_[unit].sampler_object);
  }
}

void TextureUnits::set_textures(std::span<const SampledTexture> textures) {
  for (GLuint unit = 0; unit < textures.size(); ++unit) {
    bind(unit, textures[unit].texture);
    set_sampler(units_[unit], textures[unit].sampler);
  }
}

void TextureUnits::edit(GLuint texture) {
  activate(0);
  bind(0, texture);
}

void TextureUnits::forget_textures() {
  for (Unit& unit : units_) unit.texture = {};
}

void TextureUnits::activate(GLuint unit) {
  if (active_unit_.change_to(unit)) gl_.ActiveTexture(GL_TEXTURE0 + unit);
}

void TextureUnits::bind(GLuint unit, GLuint texture) {
  if (!units_[unit].texture.change_to(texture)) return;
  activate(unit);
  gl_.BindTexture(GL_TEXTURE_2D, texture);
}

void TextureUnits::set_sampler(Unit& unit, const Sampler& sampler) const {
  if (!unit.sampler.change_to(sampler)) return;
  const auto set_enum = [&](GLenum parameter, auto value) {
    gl_.SamplerParameteri(unit.sampler_object, parameter, static_cast<GLint>(describe(value).gl));
  };
  set_enum(GL_TEXTURE_MIN_FILTER, sampler.min_filter);
  set_enum(GL_TEXTURE_MAG_FILTER, sampler.mag_filter);
  set_enum(GL_TEXTURE_WRAP_S, sampler.wrap_s);
  set_enum(GL_TEXTURE_WRAP_T, sampler.wrap_t);
  gl_.SamplerParameterf(unit.sampler_object, GL_TEXTURE_LOD_BIAS, sampler.lod_bias);
  gl_.SamplerParameterf(unit.sampler_object, GL_TEXTURE_MIN_LOD, sampler.min_lod);
  gl_.SamplerParameterf(unit.sampler_object, GL_TEXTURE_MAX_LOD, sampler.max_lod);
}

}  // namespace twinpipe::gl
