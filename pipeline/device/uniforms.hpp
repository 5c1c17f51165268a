#pragma once

#include <span>

#include "twinpipe/pipeline/device/uniform_value.hpp"
#include "twinpipe/pipeline/device/variables.hpp"
#include "twinpipe/pipeline/shader/program.hpp"

/// Uniforms by name or location, for a program that is known only at run time:
///
///   uniforms_for(program, {{"color", Vec4f(1, 0, 0, 1)}, {"count", 3}, {"albedo", {texture, sampler}}})
///
/// A value fills whole elements of an array, from the one that its key finds on, and the others keep their values.
/// Integers serve for floats, but floats not for integers. A mistake is a ValidationError, and changes nothing.
namespace twinpipe {

/// A name, such as "color", "weights[2]" or "lights[1].position", or a location.
struct UniformKey {
  std::string text;  ///< As variables.hpp takes it.

  UniformKey(const char* name) : text(name) {}
  UniformKey(std::string_view name) : text(name) {}
  UniformKey(std::string name) : text(std::move(name)) {}
  UniformKey(int location) : text(at_location(location)) {}
};

struct UniformSetting {
  UniformKey key;
  UniformValue value;
};

/// Uniforms that `settings` leaves out have their initial values, and samplers no texture.
UntypedUniforms uniforms_for(const ProgramDesc& program, const std::vector<UniformSetting>& settings = {});
UntypedUniforms uniforms_for(const Program& program, const std::vector<UniformSetting>& settings = {});

/// Changes one of the uniforms or samplers that `uniforms_for` gave.
void set_uniform(const ProgramDesc& program, UntypedUniforms& uniforms, const UniformKey& key,
                 const UniformValue& value);
void set_uniform(const Program& program, UntypedUniforms& uniforms, const UniformKey& key, const UniformValue& value);

/// Changes a uniform that is not a sampler. `bytes` has the size of the interface's `default_uniforms`.
void set_uniform(const ProgramDesc& program, std::span<std::byte> bytes, const UniformKey& key,
                 const UniformValue& value);

/// As find_uniform and find_sampler, but a key that finds nothing is a ValidationError that lists the known ones.
UniformElement require_uniform(const ProgramDesc& program, const UniformKey& key);
std::size_t require_sampler(const ProgramDesc& program, const UniformKey& key);

}  // namespace twinpipe
