#include <iostream>

#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/shaders_cpp/vertex_color.hpp"
#include "twinpipe/tools/image/image_file.hpp"

int main() try {
  using namespace twinpipe;
  Device device = cpu_device();  // or reference_device(), gl_device()

  const std::vector<VertexColor::Attributes<float>> corners{
      {{-0.8F, -0.7F, 0}, {1, 0, 0, 1}}, {{0.8F, -0.7F, 0}, {0, 1, 0, 1}}, {{0, 0.8F, 0}, {0, 0, 1, 1}}};
  const Target target = device.make_target({.size = {512, 512}, .color = Format::rgba8});
  const Pipeline pipeline = device.make_pipeline<VertexColor>({.raster = {.cull = Cull::back}});
  const Buffer vertices = device.make_buffer(corners);

  device.render({.target = target, .clear_color = Color{0, 0, 0, 1}}, [&](Pass& pass) {
    pass.draw(pipeline, {.vertices = vertices, .uniforms = {.clip_from_model = Mat4f::Identity()}});
  });
  write_png("triangle.png", device.read_color(target));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
