#include "executors.hpp"

#include <fmt/format.h>

#include "twinpipe/tests/support/devices.hpp"

namespace twinpipe::test {
namespace {

Texture numbered_texture(Device& device, int number) {
  const TextureDesc desc{.size = {16, 8}, .mipmaps = true};
  Texture texture = device.make_texture(desc);
  for (int level = 0; level < desc.levels(); ++level) {
    const Size size = level_size(desc.size, level);
    std::vector<Rgba8> texels;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) texels.push_back(rgba(10 * x, 10 * y, 10 * level, 10 * number));
    }
    device.submit(UpdateTexture{texture, level, whole(size), std::as_bytes(std::span(texels))});
  }
  return texture;
}

Frame painted(const Pattern& pattern, Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.at(x, size.height - 1 - y) = pattern(x, y);
  }
  return {image, {}};
}

}  // namespace

std::vector<Executor> cpu_executors() {
  std::vector<Executor> all;
  all.push_back({"reference", open_device("reference")});
  for (const Isa isa : supported_isas()) {
    for (const GlslExecutor glsl : {GlslExecutor::interpreter, GlslExecutor::jit}) {
      if (glsl == GlslExecutor::jit && !has_jit(isa)) continue;
      all.push_back({fmt::format("{} on {}", name_of(glsl), name_of(isa)), cpu_device({.isa = isa, .glsl = glsl})});
    }
  }
  all.push_back({"tiered", cpu_device()});
  return all;
}

Frame draw(Device& device, const ProgramDesc& program, const Drawing& drawing) {
  UntypedUniforms uniforms = uniforms_for(program, drawing.uniforms);
  for (int number = 0; TextureBinding& binding : uniforms.textures)
    binding = {numbered_texture(device, number++), drawing.sampler};
  const UntypedPipeline pipeline =
      device.make_pipeline(device.make_program(program), {.depth = {.test = true}}, drawing.layout);
  const Target target = device.make_target({.size = drawing.size, .depth = Format::depth32f});
  device.render({.target = target}, [&](Pass& pass) {
    pass.draw(pipeline, {.vertices = device.make_buffer(drawing.vertices), .uniforms = uniforms});
  });
  return read_frame(device, target);
}

std::string plain_vertex_shader(const std::string& version) {
  const bool has_in = !version.empty() && version >= "#version 130";
  return fmt::format("{}{} vec4 position;\nvoid main() {{ gl_Position = position; }}\n", version,
                     has_in ? "in" : "attribute");
}

GlslSource with_fragment(const std::string& text) {
  return {.vertex = plain_vertex_shader(), .fragment = "#version 330\nout vec4 color;\n" + text};
}

Rgba8 rgba(int r, int g, int b, int a) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  return {byte(r), byte(g), byte(b), byte(a)};
}

Pattern everywhere(Rgba8 color) {
  return [color](int, int) { return color; };
}

Frame Glsl::draw_on_cpu(const ProgramDesc& program, const Drawing& drawing) {
  Frame expected = draw(executors.front().device, program, drawing);
  for (Executor& executor : std::span(executors).subspan(1))
    EXPECT_TRUE(is_identical(expected, draw(executor.device, program, drawing))) << "with " << executor.name;
  return expected;
}

Frame Glsl::draw_on_gl(const ProgramDesc& program, const Drawing& drawing) {
  if (!gl_) gl_ = open_device("gl");
  return draw(*gl_, program, drawing);
}

void Glsl::expect_picture(const GlslSource& source, const Pattern& pattern, const Drawing& drawing) {
  expect_picture_on_cpu(source, pattern, drawing);
  EXPECT_TRUE(is_identical(painted(pattern, drawing.size), {draw_on_gl(glsl_program(source), drawing).color, {}}))
      << "on gl, with\n"
      << source.fragment;
}

void Glsl::expect_picture_on_cpu(const GlslSource& source, const Pattern& pattern, const Drawing& drawing) {
  SCOPED_TRACE(source.fragment);
  EXPECT_TRUE(is_identical(painted(pattern, drawing.size), {draw_on_cpu(glsl_program(source), drawing).color, {}}));
}

}  // namespace twinpipe::test
