#include "twinpipe/pipeline/device/uniforms.hpp"

#include <cstring>

#include <gmock/gmock.h>

#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/pipeline/shader/shader_types.hpp"

namespace twinpipe::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Uniforms : public ::testing::Test {
 protected:
  Uniforms() {
    using enum UniformType;
    add("color", vec4, 1, 0);
    add("weights", float1, 4, 3);
    add("count", int1, 1, 7);
    add("masks", uvec2, 1, 8);
    add("flags", bvec3, 1, 9);
    add("lights[1].frame", mat2x3, 1, 10);
    add("Block.pairs", vec2, 2, -1);
    program.interface.samplers = {{"albedo", 11}, {"maps[0]", 12}, {"maps[1]", 13}, {"maps[2]", 14}};
    const std::array<float, 4> initial_weights{5, 6, 7, 8};
    std::memcpy(&program.interface.default_uniforms[16], initial_weights.data(), sizeof(initial_weights));
  }

  void add(const std::string& name, UniformType type, int count, int location) {
    ProgramInterface& interface = program.interface;
    interface.uniforms.push_back({name, type, count, interface.default_uniforms.size(), location});
    interface.default_uniforms.resize(interface.default_uniforms.size() + interface.uniforms.back().bytes());
  }

  /// All of the uniform that `key` finds, after it is set.
  template <class Number = float>
  std::vector<Number> after(const UniformKey& key, const UniformValue& value) {
    const UniformInfo& uniform = *require_uniform(program, key).uniform;
    std::vector<Number> numbers(uniform.bytes() / 4);
    std::memcpy(numbers.data(), &uniforms_for(program, {{key, value}}).bytes[uniform.offset], uniform.bytes());
    return numbers;
  }

  std::vector<Texture> textures_after(const UniformKey& key, const UniformValue& value) {
    std::vector<Texture> textures;
    for (const TextureBinding& unit : uniforms_for(program, {{key, value}}).textures) textures.push_back(unit.texture);
    return textures;
  }

  void expect_refusal(const UniformKey& key, const UniformValue& value, const std::string& message) {
    UntypedUniforms uniforms = uniforms_for(program);
    EXPECT_THAT([&] { set_uniform(program, uniforms, key, value); },
                ThrowsMessage<ValidationError>(HasSubstr(message)));
    EXPECT_EQ(uniforms.bytes, program.interface.default_uniforms);
    for (const TextureBinding& unit : uniforms.textures) EXPECT_FALSE(unit.texture);
  }

  ProgramDesc program;
  Device device = reference_device();
  const Texture none{}, a = device.make_texture({.size = {1, 1}}), b = device.make_texture({.size = {1, 1}});
};

TEST_F(Uniforms, TakeEachKindOfValue) {
  EXPECT_THAT(after("color", Vec4f(1, 2, 3, 4)), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(after("color", Color{1, 2, 3, 4}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(after("color", {1, 0.5, 3U, -4.0F}), ElementsAre(1, 0.5, 3, -4));
  EXPECT_THAT(after<int>("count", INT32_MIN), ElementsAre(INT32_MIN));
  EXPECT_THAT(after<unsigned>("masks", {UINT32_MAX, 1}), ElementsAre(UINT32_MAX, 1));
  EXPECT_THAT(after<int>("flags", {true, false, std::int64_t{1} << 32}), ElementsAre(1, 0, 1));
  EXPECT_THAT(after("Block.pairs", std::vector{Vec2f(1, 2), Vec2f(3, 4)}), ElementsAre(1, 2, 3, 4));
}

TEST_F(Uniforms, StoreAMatrixColumnByColumnWhateverItsOwnOrder) {
  const Eigen::Matrix<float, 3, 2, Eigen::RowMajor> rows{{1, 4}, {2, 5}, {3, 6}};
  EXPECT_THAT(after("lights[1].frame", rows), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(after("lights[1].frame", rows * 2), ElementsAre(2, 4, 6, 8, 10, 12));
}

TEST_F(Uniforms, SetPartOfAnArrayAndKeepTheInitialRest) {
  EXPECT_THAT(after("weights", std::array{1, 2}), ElementsAre(1, 2, 7, 8));
  EXPECT_THAT(after("weights[2]", {1, 2}), ElementsAre(5, 6, 1, 2));
  EXPECT_THAT(after(4, 1), ElementsAre(5, 1, 7, 8));
  EXPECT_THAT(after(0, {1, 2, 3, 4}), ElementsAre(1, 2, 3, 4));
}

TEST_F(Uniforms, SetSamplersAndArraysOfThem) {
  EXPECT_THAT(textures_after("albedo", a), ElementsAre(a, none, none, none));
  EXPECT_THAT(textures_after("maps", std::array{a, b}), ElementsAre(none, a, b, none));
  EXPECT_THAT(textures_after("maps[1]", std::array{a, b}), ElementsAre(none, none, a, b));
  EXPECT_THAT(textures_after(14, Sampler2D{b}), ElementsAre(none, none, none, b));
  EXPECT_EQ(uniforms_for(program, {{"albedo", {a, nearest_sampler}}}).textures[0].sampler, nearest_sampler);
}

TEST_F(Uniforms, RefuseAKeyThatFindsNothing) {
  expect_refusal("colour", 1, "unknown_name: unknown uniform 'colour'; did you mean 'color'? (known: color, weights");
  expect_refusal("albeod", a, "unknown sampler 'albeod'; did you mean 'albedo'?");
  expect_refusal(1, 1, "no uniform has location 1; allowed: 0 (color), 3 (weights)");
  expect_refusal(-1, {1, 2}, "unknown uniform '-1'");
  expect_refusal("weights[4]", 1, "out_of_range: uniform 'weights' has no element 4; allowed: 0 to 3");
  expect_refusal("weights[-1]", 1, "unknown uniform");
  expect_refusal("weights[]", 1, "unknown uniform");
  expect_refusal("weights[99999999999]", 1, "unknown uniform");
}

TEST_F(Uniforms, RefuseAValueThatDoesNotFit) {
  expect_refusal("color", {1, 2, 3}, "wrong_data_size: uniform 'color' got 3 numbers, but is 1 vec4 of 4; allowed: 4");
  expect_refusal("weights[3]", {1, 2}, "'weights[3]' got 2 numbers");
  expect_refusal("weights", std::vector<float>{}, "got 0 numbers");
  expect_refusal("masks", {1, 2.0}, "has type uvec2, which takes ints");
  expect_refusal("masks", {1, -1}, "got -1; allowed: 0 to 4294967295");
  expect_refusal("count", UINT64_MAX, "allowed: -2147483648 to 2147483647");
  expect_refusal("albedo", 0, "'albedo' is a sampler; allowed: a texture");
  expect_refusal("count", a, "has type int, but got a texture");
  expect_refusal("maps[2]", std::array{a, b}, "got 2 textures; allowed: up to 1");
}

TEST_F(Uniforms, RefuseStorageOfAnotherSizeAndAnEmptyProgram) {
  UntypedUniforms empty;
  EXPECT_THROW(set_uniform(program, empty, "count", 1), ValidationError);
  EXPECT_THROW(set_uniform(program, empty, "albedo", a), ValidationError);
  EXPECT_THROW(uniforms_for(Program{}), ValidationError);
}

TEST(VertexLayout, GivesAnAttributeByLocationOrByName) {
  const ProgramDesc program{.name = "p",
                            .interface = {.attributes = {{"a", 4, 2}, {"unused", 4, 3, false}, {"b", 4, 7}}}};
  const VertexAttribute first{.buffer = 1}, second{.buffer = 2};
  EXPECT_THAT(resolve_layout(program, {{at_location(7), second}, {"a", first}}),
              ElementsAre(first, constant_attribute(), second));

  const auto resolving = [&](const VertexLayout& layout) { return [=] { resolve_layout(program, layout); }; };
  EXPECT_THAT(resolving({{at_location(0), first}}),
              ThrowsMessage<ValidationError>(HasSubstr("allowed for program 'p': 2 (a), 3 (unused), 7 (b)")));
  EXPECT_THAT(resolving({{at_location(2), first}, {"a", first}, {"b", second}}),
              ThrowsMessage<ValidationError>(HasSubstr("gives attribute 'a' twice")));
}

}  // namespace
}  // namespace twinpipe::test
