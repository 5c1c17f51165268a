#pragma once

#include <random>

#include "twinpipe/pipeline/lanes/transforms.hpp"
#include "twinpipe/pipeline/state/image.hpp"

/// The workloads' meshes and textures, made from formulas, with the same bits on every machine.
namespace twinpipe::bench {

struct Vertex {
  Vec3f position, normal;
  Vec2f uv;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;

  /// A parallelogram that faces along cross(side, up), with uv from (0, 0) to `repeats`.
  void add_quad(const Vec3f& corner, const Vec3f& side, const Vec3f& up, const Vec2f& repeats = {1, 1});
  /// The texture repeats every `texture_size` units.
  void add_box(const Vec3f& corner, const Vec3f& size, float texture_size);
  /// A square about the origin that faces up.
  void add_floor(float size, float texture_size);
};

/// A trefoil-knotted tube about the origin, some 6 units across, of 2·along·around triangles.
Mesh knot(int along, int around);

/// Numbers in [0, 1). The standard fixes the engine's output, but not a distribution's.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  float operator()() { return static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  float between(float low, float high) { return mix(low, high, (*this)()); }

 private:
  std::mt19937 engine_;
};

/// Tiles of two colours, with grain down to single texels.
Image tile_texture(Size size, const Vec3f& light, const Vec3f& dark);

/// A white disc that fades out towards its rim.
Image puff_texture(Size size);

}  // namespace twinpipe::bench
