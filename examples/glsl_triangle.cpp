#include <iostream>

#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/pipeline/device/uniforms.hpp"
#include "twinpipe/pipeline/glsl/glsl_program.hpp"
#include "twinpipe/tools/image/image_file.hpp"

constexpr const char* vertex_shader = R"(#version 330 core
in vec2 position;
in vec3 color;
out vec3 shade;
void main() {
  shade = color;
  gl_Position = vec4(position, 0, 1);
})";

constexpr const char* fragment_shader = R"(#version 330 core
uniform vec2 center;
uniform float ring_width = 8.0;
in vec3 shade;
out vec4 color;
void main() {
  float ring = 0.75 + 0.25 * sin(distance(gl_FragCoord.xy, center) / ring_width);
  color = vec4(shade * ring, 1);
})";

int main() try {
  using namespace twinpipe;
  Device device = cpu_device();  // or reference_device(), gl_device()

  const std::vector<std::array<float, 5>> corners{{-0.8F, -0.7F, 1, 0, 0}, {0.8F, -0.7F, 0, 1, 0}, {0, 0.8F, 0, 0, 1}};
  const Target target = device.make_target({.size = {512, 512}});
  const Program program = device.make_program(glsl_program({vertex_shader, fragment_shader}));
  const UntypedPipeline pipeline = device.make_pipeline(program);
  const Buffer vertices = device.make_buffer(corners);

  device.render({.target = target, .clear_color = Color{0, 0, 0, 1}}, [&](Pass& pass) {
    pass.draw(pipeline, {.vertices = vertices, .uniforms = uniforms_for(program, {{"center", {256, 205}}})});
  });
  write_png("glsl_triangle.png", device.read_color(target));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
