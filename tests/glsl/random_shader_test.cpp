#include "random_shader.hpp"

#include <set>

#include <fmt/format.h>

#include "executors.hpp"

namespace twinpipe::test {
namespace {

std::vector<float> quarters(Random& random, int count) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.integer(-40, 40)) / 4;
  return values;
}

/// Cells of 4x3 pixels, each a front and a back triangle. No edge meets a pixel's centre, and many cut through quads.
std::vector<float> grid_vertices(Random& random) {
  constexpr std::array<std::array<int, 2>, 6> corners{{{0, 0}, {4, 0}, {4, 3}, {0, 0}, {0, 3}, {4, 3}}};
  std::vector<float> vertices;
  for (int cell = 0; cell < 40; ++cell) {
    for (const auto& [x, y] : corners) {
      const int column = cell % 8, row = cell / 8;
      vertices.push_back(static_cast<float>(column * 4 + x) / 16 - 1);
      vertices.push_back(static_cast<float>(row * 3 + y) / 8 - 1);
      std::ranges::copy(quarters(random, 3), std::back_inserter(vertices));
    }
  }
  return vertices;
}

Drawing random_drawing(Random& random) {
  std::array<int, 8> numbers{};
  for (int& number : numbers) number = random.integer(-9, 30);
  constexpr std::size_t stride = 5 * sizeof(float);
  return {.size = {32, 16},
          .vertices = grid_vertices(random),
          .layout = {{"position", {.components = 2, .stride = stride}},
                     {"given", {.components = 3, .offset = 2 * sizeof(float), .stride = stride}}},
          .uniforms = {{"numbers", numbers},
                       {"vectors", quarters(random, 15)},
                       {"flags", {random.one_in(2), random.one_in(2)}},
                       {"turn", quarters(random, 4)}},
          .sampler = trilinear_sampler};
}

int setting(const char* name, int otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

std::size_t distinct_colors(const Image& image) {
  std::set<std::uint32_t> colors;
  for (const Rgba8& pixel : image.pixels) colors.insert(std::bit_cast<std::uint32_t>(pixel));
  return colors.size();
}

class RandomShaders : public Glsl {
 protected:
  void run_seeds(Arithmetic arithmetic) {
    const int first = setting("TWINPIPE_FIRST_SEED", 0), count = setting("TWINPIPE_SEEDS", 10);
    for (int seed = first; seed < first + count && !HasFailure(); ++seed) run_seed(seed, arithmetic);
    // Shaders that drew nothing, or the same everywhere, would prove little.
    if (!HasFailure()) {
      EXPECT_GE(varied_pictures_, count / 2);
    }
  }

 private:
  void run_seed(int seed, Arithmetic arithmetic) {
    Random random(seed);
    // Only GLSL ES 3.00 has the packing functions.
    const std::string version =
        arithmetic == Arithmetic::exact && seed % 2 == 0 ? "#version 330\n" : "#version 300 es\n";
    const GlslSource source{.vertex = version + random_shader(random, arithmetic, Stage::vertex),
                            .fragment = version + random_shader(random, arithmetic, Stage::fragment)};
    const Drawing drawing = random_drawing(random);
    EXPECT_NO_THROW(compare(glsl_program(source), drawing, arithmetic));
    if (HasFailure()) fmt::print("Seed {}\n// vertex\n{}// fragment\n{}", seed, source.vertex, source.fragment);
  }

  void compare(const ProgramDesc& program, const Drawing& drawing, Arithmetic arithmetic) {
    const Frame frame = draw_on_cpu(program, drawing);
    varied_pictures_ += distinct_colors(frame.color) > 100 ? 1 : 0;
    if (arithmetic == Arithmetic::exact) {
      EXPECT_TRUE(is_identical(frame, draw_on_gl(program, drawing))) << "on gl";
    }
  }

  int varied_pictures_ = 0;
};

// Mesa 22's llvmpipe miscompiles about one seed in 400, such as 334, 713, 1126 and 5030. Before blaming the CPU, try
// GALLIUM_DRIVER=softpipe, and see which side changes when the shader is reworded.
TEST_F(RandomShaders, WithExactArithmeticAgreeWithGl) { run_seeds(Arithmetic::exact); }

TEST_F(RandomShaders, WithEveryBuiltinGiveTheSameBytesOnTheCpu) { run_seeds(Arithmetic::inexact); }

}  // namespace
}  // namespace twinpipe::test
