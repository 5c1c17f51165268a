#include <iostream>

#include "rings.hpp"
#include "twinpipe/backends/cpu/cpu_device.hpp"
#include "twinpipe/tools/image/image_file.hpp"

int main() try {
  Device device = cpu_device();
  const Target target = device.make_target({.size = {512, 512}});
  const Pipeline pipeline = device.make_pipeline<Rings>({.topology = Topology::triangle_strip});
  const Buffer square = device.make_buffer(std::vector<float>{-1, -1, 1, -1, -1, 1, 1, 1});

  device.render({.target = target, .clear_color = Color{0, 0, 0, 1}},
                [&](Pass& pass) { pass.draw(pipeline, {.vertices = square, .uniforms = {.rings = 8}}); });
  write_png("rings.png", device.read_color(target));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
