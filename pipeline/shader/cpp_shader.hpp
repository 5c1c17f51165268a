#pragma once

#include "twinpipe/pipeline/shader/compiled_shaders.hpp"
#include "twinpipe/pipeline/shader/shader_code.hpp"

/// All that a C++ shader needs. A shader is a struct with `Uniforms`, `Attributes<F>` and `Varyings<F>`, and the
/// function templates `vertex` and `fragment`: see docs/cpp-shaders.md.
namespace twinpipe {

template <class Shader>
ProgramInterface describe_interface() {
  using F = ScalarFragmentLane<Shader>;
  using Out = decltype(shade_fragments<Shader, F>({}, std::declval<FragmentBatch>(), 0));
  ProgramInterface interface{
      .attributes = describe_variables<AttributeInfo, typename Shader::template Attributes<Single>>(),
      .varyings = describe_variables<VaryingInfo, typename Shader::template Varyings<Single>>(),
      .uses_derivatives = uses_derivatives<Shader>(),
      .uses_fragment_builtins = TakesFragmentBuiltins<Shader, F>,
      .may_discard = requires(Out out) { out.discard; },
      .writes_depth = requires(Out out) { out.depth; }};
  for (int location = 0; AttributeInfo& attribute : interface.attributes) attribute.location = location++;

  int location = 0;
  for_each_named_member<typename Shader::Uniforms>([&]<class Member>(std::string name, const Member& initial) {
    if constexpr (std::same_as<Member, Sampler2D>) {
      interface.samplers.push_back({std::move(name), location++});
    } else {
      using Codec = UniformCodec<Member>;
      interface.uniforms.push_back(
          {std::move(name), Codec::type, Codec::count, interface.default_uniforms.size(), location});
      location += Codec::count;
      append_uniform(initial, interface.default_uniforms);
    }
  });
  return interface;
}

template <class Shader>
ProgramDesc program_desc() {
  ProgramDesc program{.name = "unnamed",
                      .interface = describe_interface<Shader>(),
                      .scalar = scalar_code<Shader>(),
                      .simd = {simd_code<Shader, 4>()}};
  if constexpr (requires { Shader::name; }) program.name = Shader::name;
  if constexpr (requires { Shader::glsl(); }) program.glsl = Shader::glsl();
  use_registered_code(typeid(Shader), program);
  return program;
}

template <class Uniforms>
void pack_uniforms(const Uniforms& uniforms, UntypedUniforms& packed) {
  packed.bytes.clear();
  packed.textures.clear();
  for_each_member(uniforms, [&]<class Member>(const Member& member) {
    if constexpr (std::same_as<Member, Sampler2D>)
      packed.textures.push_back({member.texture, member.sampler});
    else
      append_uniform(member, packed.bytes);
  });
}

}  // namespace twinpipe
