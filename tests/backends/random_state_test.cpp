#include "twinpipe/backends/reference/reference_device.hpp"
#include "twinpipe/tests/support/devices.hpp"
#include "twinpipe/tests/support/pictures.hpp"
#include "twinpipe/tests/support/random.hpp"
#include "twinpipe/tests/support/shaders.hpp"

/// Seeded streams of commands hold `cpu` to `reference`, so that none of its shortcuts changes a byte.
namespace twinpipe::test {
namespace {

class RandomStream {
 public:
  RandomStream(Device& device, unsigned seed) : device_(device), random_(seed) {
    device.on_warning({});
    const Size size{random_.integer(1, 200), random_.integer(1, 150)};
    target_ = device.make_target(
        {.size = size, .depth = random_.pick(std::array{Format::depth16, Format::depth24, Format::depth32f})});
    texture_ = device.make_texture(noise({random_.integer(1, 70), random_.integer(1, 70)}));
  }

  /// With `flushes`, each command runs by itself.
  Frame play(bool flushes = false) {
    for (int commands = random_.integer(5, 25); commands > 0; --commands) {
      const int choice = random_.integer(0, 19);
      if (choice == 0)
        clear();
      else if (choice == 1)
        device_.update_texture(texture_, noise(texture_.desc().size));
      else if (choice == 2)
        draw({.color = texture_});
      else if (choice == 3)
        draw({.depth = target_.depth});
      else
        draw(target_);
      if (flushes) device_.finish();
    }
    return read_frame(device_, target_);
  }

 private:
  static constexpr int vertex_count = 12'000;

  Image noise(Size size) {
    Image image(size);
    for (Rgba8& pixel : image.pixels) pixel = std::bit_cast<Rgba8>(random_.bits());
    return image;
  }

  Color color() { return {random_.real(-0.1F, 1.1F), random_.real(0, 1), random_.real(0, 1), random_.real(0, 1.1F)}; }
  ColorMask color_mask() {
    return random_.one_in(6) ? ColorMask{random_.one_in(2), random_.one_in(2), random_.one_in(2), random_.one_in(2)}
                             : ColorMask{};
  }
  BlendFunction blend_function() {
    return {random_.any<BlendFactor>(), random_.any<BlendFactor>(), random_.any<BlendEquation>()};
  }

  std::optional<Rect> maybe_rect() {
    if (!random_.one_in(4)) return std::nullopt;
    return Rect{random_.integer(-30, 80), random_.integer(-30, 60), random_.integer(0, 220), random_.integer(0, 170)};
  }

  void clear() { device_.submit(Clear{target_, color(), random_.real(0.4F, 1), maybe_rect(), color_mask()}); }

  RenderState state() {
    RenderState state{.topology = random_.any<Topology>(),
                      .clip = {random_.any<ClipOrigin>(), random_.any<DepthMode>()},
                      .color_mask = color_mask()};
    if (random_.one_in(3)) state.raster = {random_.any<Cull>(), random_.any<Winding>()};
    state.depth = {.test = !random_.one_in(4),
                   .compare = random_.one_in(2) ? Compare::less : random_.any<Compare>(),
                   .write = !random_.one_in(4)};
    if (random_.one_in(5)) state.depth.range = {random_.real(0, 1), random_.real(0, 1)};
    if (random_.one_in(3))
      state.blend = random_.pick(std::array{alpha_blending, premultiplied_blending, additive_blending,
                                            BlendState{true, blend_function(), blend_function(), color()}});
    return state;
  }

  /// A random walk, so that steps of one size make triangles of one size. Equal depths are common.
  std::vector<Vertex> walk(int count, float step) {
    std::vector<Vertex> vertices;
    Vec2f at{random_.real(-1, 1), random_.real(-1, 1)};
    const bool is_level = random_.one_in(3);
    for (int i = 0; i < count; ++i) {
      at = clamp(at + Vec2f{random_.real(-step, step), random_.real(-step, step)}, -1.3F, 1.3F);
      const auto [r, g, b, a] = color();
      const float w = is_level ? 1 : random_.real(0.5F, 2);
      vertices.push_back({vec4(at, is_level ? 0.25F : random_.real(-1.2F, 1.2F), 1) * w, {r, g, b, a}});
    }
    return vertices;
  }

  void draw(const Target& target) {
    const RenderState draw_state = state();
    const bool is_dense = draw_state.topology != Topology::triangle_fan && random_.one_in(4);
    const int count = is_dense ? random_.integer(300, vertex_count) : random_.integer(0, 24);
    const int first = random_.integer(0, 1) * random_.integer(0, vertex_count - count);
    device_.update_buffer(vertices_, walk(count, is_dense ? 0.02F : random_.real(0.1F, 1.5F)), first * sizeof(Vertex));

    const auto submit = [&]<class Shader>(Pipeline<Shader> pipeline, const Shader::Uniforms& uniforms) {
      pipeline.state = draw_state;
      DrawDesc<typename Shader::Uniforms> desc{.vertices = vertices_,
                                               .uniforms = uniforms,
                                               .first = static_cast<std::size_t>(first),
                                               .count = count,
                                               .viewport = maybe_rect(),
                                               .scissor = maybe_rect()};
      if (random_.one_in(2)) {
        // Now and then one index is far from the rest.
        std::vector<std::uint16_t> indices(count + 1);
        for (int i = 0; i < count; ++i)
          indices[i + 1] = static_cast<std::uint16_t>(random_.one_in(3 * count) ? random_.bits() : first + (i ^ 1));
        desc.indices = device_.make_indices(indices);
        desc.first = 1;
      }
      device_.render({.target = target}, [&](Pass& pass) { pass.draw(pipeline, desc); });
    };
    const int shader = random_.integer(0, 4);
    const Sampler sampler{random_.any<MinFilter>(), random_.any<Filter>(), random_.any<Wrap>(), random_.any<Wrap>(),
                          random_.real(-1, 1)};
    if (shader == 0)
      submit(cutout_, {.cell = random_.real(1, 9)});
    else if (shader == 1)
      submit(sculpted_, {.map = {texture_, sampler}, .lods = {random_.real(-2, 2), random_.real(-1, 7)}});
    else
      submit(clip_space_, {});
  }

  Device& device_;
  Random random_;
  Target target_;
  Texture texture_;
  Buffer vertices_ = device_.make_buffer({.size = vertex_count * sizeof(Vertex), .usage = BufferUsage::dynamic_draw});
  Pipeline<ClipSpace> clip_space_ = device_.make_pipeline<ClipSpace>();
  Pipeline<Cutout> cutout_ = device_.make_pipeline<Cutout>();
  Pipeline<Sculpted> sculpted_ = device_.make_pipeline<Sculpted>();
};

class RandomState : public ::testing::TestWithParam<unsigned> {};

INSTANTIATE_TEST_SUITE_P(, RandomState, ::testing::Range(0U, 4U));

TEST_P(RandomState, CpuGivesTheReferencesBytesWhereverItIsFlushed) {
  constexpr unsigned seeds = 30;
  Device reference = reference_device();
  std::vector<Device> devices = every_cpu_device();
  for (unsigned seed = GetParam() * seeds; seed < (GetParam() + 1) * seeds; ++seed) {
    const Frame expected = RandomStream(reference, seed).play();
    for (Device& device : devices)
      ASSERT_TRUE(is_identical(expected, RandomStream(device, seed).play()))
          << "seed " << seed << ", " << label(device);
    ASSERT_TRUE(is_identical(expected, RandomStream(devices.back(), seed).play(true)))
        << "seed " << seed << ", flushed";
  }
}

/// Tiny triangles, all in one tile, each in a colour of its own.
Frame draw_crowd(Device& device, Topology topology, std::size_t triangles, std::size_t triangles_a_draw) {
  Random random(7);
  const std::size_t step = topology == Topology::triangles ? 3 : 1;
  std::vector<Vertex> vertices(step * triangles + 2);
  for (Vec2f at{0, 0}; Vertex& vertex : vertices) {
    at = clamp(at + Vec2f{random.real(-0.03F, 0.03F), random.real(-0.03F, 0.03F)}, -1, 1);
    vertex = {vec4(at, random.real(-1, 1), 1), {random.real(0, 1), random.real(0, 1), random.real(0, 1), 1}};
  }
  const Buffer buffer = device.make_buffer(vertices);
  const Pipeline pipeline = device.make_pipeline<ClipSpace>({.topology = topology, .depth = {.test = true}});
  const Target target = device.make_target({.size = {64, 64}, .depth = Format::depth24});
  device.render({.target = target}, [&](Pass& pass) {
    for (std::size_t first = 0; first < triangles; first += triangles_a_draw) {
      pass.draw(pipeline, {.vertices = buffer, .first = step * first, .count = step * triangles_a_draw + 2});
    }
  });
  return read_frame(device, target);
}

TEST(Crowds, MoreDrawsThanATileKeepsTrackOf) {
  Device reference = reference_device();
  const Frame expected = draw_crowd(reference, Topology::triangles, 30'000, 2);
  for (Device& device : every_cpu_device())
    EXPECT_TRUE(is_identical(expected, draw_crowd(device, Topology::triangles, 30'000, 2))) << label(device);
}

TEST(Crowds, MoreTilesTouchedThanOneRoundOfBinningHolds) {
  // Each sliver touches some 130 tiles. The picture must not depend on where the rounds end.
  Random random(8);
  std::vector<Vertex> slivers;
  for (int i = 0; i < 6000; ++i) {
    const Vec4f color{random.real(0, 1), random.real(0, 1), random.real(0, 1), 0.5F};
    const float y = random.real(-1, 0);
    slivers.insert(slivers.end(), {{{-1, y, 0, 1}, color}, {{1, y + 1, 0, 1}, color}, {{1, y + 1.005F, 0, 1}, color}});
  }
  const auto draw = [&](std::size_t vertices_a_flush) {
    Device device = cpu_device();
    const Buffer buffer = device.make_buffer(slivers);
    const Pipeline pipeline = device.make_pipeline<ClipSpace>({.blend = alpha_blending});
    const Target target = device.make_target({.size = {8192, 256}});
    device.render({.target = target, .clear_color = Color{0, 0, 1, 1}}, [&](Pass& pass) {
      for (std::size_t first = 0; first < slivers.size(); first += vertices_a_flush) {
        if (first > 0) device.finish();
        pass.draw(pipeline, {.vertices = buffer, .first = first, .count = vertices_a_flush});
      }
    });
    return read_frame(device, target);
  };
  EXPECT_TRUE(is_identical(draw(900), draw(slivers.size())));
}

TEST(Crowds, ADrawLongerThanABatch) {
  Device reference = reference_device(), cpu = cpu_device();
  constexpr std::size_t triangles = 1'200'001;
  EXPECT_TRUE(is_identical(draw_crowd(reference, Topology::triangle_strip, triangles, triangles),
                           draw_crowd(cpu, Topology::triangle_strip, triangles, triangles)));
}

}  // namespace
}  // namespace twinpipe::test
