#include "twinpipe/tools/bench/workloads.hpp"

#include "twinpipe/pipeline/glsl/glsl_program.hpp"
#include "twinpipe/shaders_cpp/stock.hpp"
#include "twinpipe/tools/bench/assets.hpp"
#include "twinpipe/tools/bench/shaders/plain_phong.hpp"

namespace twinpipe::bench {
namespace {

constexpr RenderState solid{.raster = {.cull = Cull::back}, .depth = {.test = true}};

float aspect_ratio(Size size) { return static_cast<float>(size.width) / static_cast<float>(size.height); }

struct Camera {
  Vec3f eye, target;
  float near_distance = 0.5F, far_distance = 1000;

  Mat4f clip_from_world(Size size) const {
    return perspective(radians(45.0F), aspect_ratio(size), near_distance, far_distance) * look_at(eye, target);
  }
};

Camera knot_camera() { return {{0.6F, 0.2F, 8.6F}, {0, -0.35F, 0}, 1, 20}; }

GlslSource embedded_glsl(const std::string& vertex, const std::string& fragment) {
  static const std::map<std::string, std::string> files{
#include "bench_glsl.inc"
  };
  return {files.at(vertex), files.at(fragment), {vertex}, {fragment}};
}

ProgramDesc plain_phong() {
  ProgramDesc program = program_desc<PlainPhong>();
  program.glsl = embedded_glsl("plain_phong.vert", "plain_phong.frag");
  return program;
}

Scene cleared_scene(Size size) {
  Scene scene(size);
  scene.commands.emplace_back(SceneClear{.color = Color{0.55F, 0.7F, 0.9F, 1}, .depth = 1});
  return scene;
}

SceneDraw draw_of(Scene& scene, ProgramDesc program, const Mesh& mesh, const RenderState& state) {
  const auto floats = [](int components, std::size_t offset) {
    return VertexAttribute{.components = components, .offset = offset, .stride = sizeof(Vertex)};
  };
  const VertexLayout members{{"position", floats(3, offsetof(Vertex, position))},
                             {"normal", floats(3, offsetof(Vertex, normal))},
                             {"uv", floats(2, offsetof(Vertex, uv))}};
  VertexLayout layout;
  for (const AttributeInfo& attribute : program.interface.attributes)
    layout[attribute.name] = members.at(attribute.name);

  SceneDraw draw = make_draw(scene, scene.add(std::move(program)), layout);
  draw.state = state;
  draw.vertex_buffers = {scene.add(scene_buffer(mesh.vertices))};
  draw.indices = {scene.add(scene_buffer(mesh.indices))};
  draw.count = mesh.indices.size();
  return draw;
}

void bind(Scene& scene, SceneDraw& draw, std::string_view sampler, Image image) {
  set_texture(scene, draw, sampler, {scene.add(SceneTexture{.image = std::move(image)}), trilinear_sampler});
}

Image brick_texture(Size size) { return tile_texture(size, {0.95F, 0.85F, 0.7F}, {0.65F, 0.35F, 0.25F}); }

void light(const Scene& scene, SceneDraw& draw, const Camera& camera) {
  set_uniform(scene, draw, "clip_from_world", camera.clip_from_world(scene.size()));
  set_uniform(scene, draw, "eye", camera.eye);
  set_uniform(scene, draw, "to_light", {0.4F, 0.7F, 0.6F});
}

Scene lit_and_textured(Size size, const Mesh& mesh, const Camera& camera, int texture_side) {
  const Size texture_size{texture_side, texture_side};
  Scene scene = cleared_scene(size);
  SceneDraw draw = draw_of(scene, stock_program("blinn_phong"), mesh, solid);
  light(scene, draw, camera);
  bind(scene, draw, "albedo", brick_texture(texture_size));
  bind(scene, draw, "specular", tile_texture(texture_size, vec3(0.7F), vec3(0.1F)));
  scene.commands.emplace_back(std::move(draw));
  return scene;
}

Scene dense_mesh(Size size) {
  Scene scene = cleared_scene(size);
  SceneDraw draw = draw_of(scene, plain_phong(), knot(2000, 250), solid);
  light(scene, draw, knot_camera());
  scene.commands.emplace_back(std::move(draw));
  return scene;
}

Scene model(Size size) { return lit_and_textured(size, knot(400, 63), knot_camera(), 1024); }

Scene thumbnail(Size size) { return lit_and_textured(size, knot(200, 25), knot_camera(), 256); }

Scene city(Size size) {
  Mesh mesh;
  mesh.add_floor(600, 8);
  Random random(1);
  for (int box = 0; box < 1200; ++box) {
    const Vec3f corner{random.between(-70, 70), 0, random.between(-140, 0)};
    mesh.add_box(corner, {random.between(1.5F, 4), random.between(2, 12), random.between(1.5F, 4)}, 8);
  }
  return lit_and_textured(size, mesh, {{3, 14, 14}, {0, 2, -22}}, 1024);
}

Scene ground(Size size) {
  Scene scene = cleared_scene(size);
  Mesh mesh;
  mesh.add_floor(1000, 4);
  SceneDraw draw = draw_of(scene, stock_program("textured"), mesh, solid);
  set_uniform(scene, draw, "clip_from_model", Camera{{0, 2, 0}, {2, -1, -10}}.clip_from_world(size));
  bind(scene, draw, "albedo", brick_texture({1024, 1024}));
  scene.commands.emplace_back(std::move(draw));
  return scene;
}

Scene particles(Size size) {
  Scene scene = cleared_scene(size);
  Mesh mesh;
  Random random(1);
  for (int sprite = 0; sprite < 10'000; ++sprite) {
    const Vec3f corner{random.between(-8, 8), random.between(-4.5F, 4.5F), random.between(-3, 3)};
    const float side = random.between(0.2F, 0.5F);
    mesh.add_quad(corner, {side, 0, 0}, {0, side, 0});
  }
  SceneDraw draw = draw_of(scene, stock_program("textured"), mesh, {.blend = alpha_blending});
  set_uniform(scene, draw, "clip_from_model", Camera{{0, 0, 11}, {0, 0, 0}}.clip_from_world(size));
  set_uniform(scene, draw, "color", {1, 0.5F, 0.15F, 0.6F});
  bind(scene, draw, "albedo", puff_texture({64, 64}));
  scene.commands.emplace_back(std::move(draw));
  return scene;
}

Scene blur(Size size) {
  constexpr Sampler sampler{
      .min_filter = MinFilter::linear, .wrap_s = Wrap::clamp_to_edge, .wrap_t = Wrap::clamp_to_edge};
  Scene scene(size);
  const ProgramId program = scene.add(glsl_program(embedded_glsl("screen.vert", "blur.frag")));
  const auto add_pass = [&](const SceneBinding& image, TargetId target, const Vec2f& axis) {
    SceneDraw draw = make_screen_draw(scene, program, target);
    set_texture(scene, draw, "image", image);
    set_uniform(scene, draw, "texel_step", axis.cwiseQuotient(vec2(size.width, size.height)));
    scene.commands.emplace_back(std::move(draw));
  };
  const TextureId source = scene.add(SceneTexture{.image = brick_texture(size), .mipmaps = Mipmaps::none});
  const TargetId halfway = scene.add(SceneTarget{.name = "halfway", .desc = {.size = size}});
  add_pass({source, sampler}, halfway, {1, 0});
  add_pass({halfway, sampler}, picture_target, {0, 1});
  return scene;
}

Scene ray_march(Size size) {
  Scene scene(size);
  SceneDraw draw = make_screen_draw(scene, scene.add(glsl_program(embedded_glsl("screen.vert", "ray_march.frag"))));
  set_uniform(scene, draw, "aspect", aspect_ratio(size));
  set_uniform(scene, draw, "eye", {1.5F, 1.1F, 3.4F});
  set_uniform(scene, draw, "to_light", {0.4F, 0.7F, 0.6F});
  scene.commands.emplace_back(std::move(draw));
  return scene;
}

Scene many_draws(Size size) {
  Scene scene = cleared_scene(size);
  Mesh cube;
  cube.add_box(vec3(-0.11F), vec3(0.22F), 1);
  SceneDraw draw = draw_of(scene, glsl_program(embedded_glsl("object.vert", "object.frag")), cube, solid);
  set_uniform(scene, draw, "clip_from_world", Camera{{0, 0, 22}, {0, 0, 0}}.clip_from_world(size));
  set_uniform(scene, draw, "to_light", {0.4F, 0.7F, 0.6F});
  Random random(1);
  for (int i = 0; i < 10'000; ++i) {
    const Vec3f place{random.between(-16, 16), random.between(-9, 9), random.between(-4, 4)};
    const Vec3f axis{random.between(-1, 1), 1, random.between(-1, 1)};
    set_uniform(scene, draw, "world_from_model", translation(place) * rotation(axis, random.between(0, 6)));
    set_uniform(scene, draw, "color", {random(), random(), random()});
    scene.commands.emplace_back(draw);
  }
  return scene;
}

constexpr Size full_hd{1920, 1080};

constexpr std::array all_workloads{
    Workload{"dense_mesh", "1M indexed triangles, Blinn-Phong", full_hd, dense_mesh},
    Workload{"model", "50k triangles, two trilinear 1024x1024 textures, lit", full_hd, model},
    Workload{"city", "1,200 unsorted boxes over a floor, the same shader", full_hd, city},
    Workload{"ground", "one trilinear floor to the horizon", full_hd, ground},
    Workload{"particles", "10k blended, textured sprites", full_hd, particles},
    Workload{"blur", "two full-screen passes of five bilinear taps", full_hd, blur},
    Workload{"ray_march", "a 48-step loop with a break, normals and lighting", {960, 540}, ray_march},
    Workload{"many_draws", "10k draws of a cube, new uniforms each", full_hd, many_draws},
    Workload{"thumbnail", "10k triangles, two textures, lit", {256, 256}, thumbnail},
};

}  // namespace

std::span<const Workload> workloads() { return all_workloads; }

Workload first_thumbnail() {
  Workload workload = *std::ranges::find(all_workloads, &thumbnail, &Workload::make);
  workload.name = "first_thumbnail";
  workload.description = "from the first upload to the first picture, with empty caches";
  return workload;
}

}  // namespace twinpipe::bench
