#include "twinpipe/tools/bench/assets.hpp"

#include "twinpipe/pipeline/stages/fixed_point.hpp"

namespace twinpipe::bench {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

Vec2f fraction(int i, int of_i, int j, int of_j) { return vec2(i, j).cwiseQuotient(vec2(of_i, of_j)); }

Vec3f trefoil(float t) { return {sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -sin(3 * t)}; }
Vec3f trefoil_tangent(float t) { return {cos(t) + 4 * cos(2 * t), -sin(t) + 4 * sin(2 * t), -3 * cos(3 * t)}; }

template <class Color>
Image paint(Size size, Color color_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      image.at(x, y) = std::bit_cast<Rgba8>(
          pack_rgba8<float>(color_at(fraction(2 * x + 1, 2 * size.width, 2 * y + 1, 2 * size.height))));
  }
  return image;
}

}  // namespace

void Mesh::add_quad(const Vec3f& corner, const Vec3f& side, const Vec3f& up, const Vec2f& repeats) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  for (const Vec2f& at : {Vec2f(0, 0), Vec2f(1, 0), Vec2f(1, 1), Vec2f(0, 1)}) {
    vertices.push_back({corner + side * at.x() + up * at.y(), normalize(cross(side, up)), at.cwiseProduct(repeats)});
  }
  for (const std::uint32_t i : {0, 1, 2, 0, 2, 3}) indices.push_back(first + i);
}

void Mesh::add_box(const Vec3f& corner, const Vec3f& size, float texture_size) {
  const auto edge = [&](int axis) -> Vec3f { return Vec3f::Unit(axis % 3) * size[axis % 3]; };
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2f repeats = vec2(size[(axis + 1) % 3], size[(axis + 2) % 3]) / texture_size;
    add_quad(corner + edge(axis), edge(axis + 1), edge(axis + 2), repeats);
    add_quad(corner, edge(axis + 2), edge(axis + 1), repeats.reverse());
  }
}

void Mesh::add_floor(float size, float texture_size) {
  add_quad({-size / 2, 0, size / 2}, {size, 0, 0}, {0, 0, -size}, vec2(size / texture_size));
}

Mesh knot(int along, int around) {
  constexpr float radius = 0.75F;
  Mesh mesh;
  for (int i = 0; i <= along; ++i) {
    for (int j = 0; j <= around; ++j) {
      const Vec2f at = fraction(i, along, j, around);
      const Vec2f angles = at * full_turn;
      const Vec3f tangent = normalize(trefoil_tangent(angles.x()));
      const Vec3f side = normalize(cross(tangent, Vec3f(0, 0, 1)));
      const Vec3f normal = side * cos(angles.y()) + cross(side, tangent) * sin(angles.y());
      mesh.vertices.push_back({trefoil(angles.x()) + normal * radius, normal, {at.x() * 6, at.y()}});
      if (i == along || j == around) continue;
      const int here = i * (around + 1) + j, ahead = here + around + 1;
      for (const int index : {here, ahead, ahead + 1, here, ahead + 1, here + 1}) mesh.indices.push_back(index);
    }
  }
  return mesh;
}

Image tile_texture(Size size, const Vec3f& light, const Vec3f& dark) {
  Random random(1);
  return paint(size, [&](const Vec2f& uv) {
    const float waves = sin(uv.x() * 8 * full_turn) * sin(uv.y() * 8 * full_turn);
    return vec4(mix(dark, light, smoothstep(-0.2F, 0.2F, waves)) * random.between(0.9F, 1), 1);
  });
}

Image puff_texture(Size size) {
  return paint(size, [](const Vec2f& uv) { return vec4(1, 1, 1, 1 - smoothstep(0, 0.5F, distance(uv, vec2(0.5F)))); });
}

}  // namespace twinpipe::bench
