#pragma once

#include "twinpipe/pipeline/stages/viewport.hpp"

/// GL 4.6 §14.6.1 "Basic Polygon Rasterization": a triangle makes a fragment for each pixel centre inside it, and of
/// two triangles that share an edge, exactly one owns a centre on that edge. Snapped vertices make the test exact.
namespace twinpipe {

template <Lane F>
Int<F> to_subpixels(const F& snapped) {
  return truncate_in_range(snapped * float{subpixels});
}

/// Pixels from (x, y) up to, but without, (end_x, end_y).
template <class I>
struct PixelBox {
  I x{}, y{}, end_x{}, end_y{};
};

/// The pixels of `bounds` whose centres lie in the triangle's bounding box.
template <Lane F>
PixelBox<Int<F>> bounding_pixels(const WindowTriangle<F>& triangle, const PixelBox<Int<F>>& bounds) {
  const auto& [a, b, c] = triangle;
  const auto first_from = [](const F& x) { return (to_subpixels(x) + (subpixels / 2 - 1)) >> subpixel_bits; };
  const auto first_after = [](const F& x) { return (to_subpixels(x) + subpixels / 2) >> subpixel_bits; };
  return {max(first_from(min(min(a.x, b.x), c.x)), bounds.x), max(first_from(min(min(a.y, b.y), c.y)), bounds.y),
          min(first_after(max(max(a.x, b.x), c.x)), bounds.end_x),
          min(first_after(max(max(a.y, b.y), c.y)), bounds.end_y)};
}

/// E(x, y) = a·(x - x0) + b·(y - y0) + bias, in subpixels. It is 0 or more on the triangle's side of the edge.
template <class I>
struct Edge {
  I a{}, b{};
  I x0{}, y0{};
  I bias{};  ///< -1 if points on the edge itself belong to the neighbour.
};

template <Lane F>
std::array<Edge<Int<F>>, 3> triangle_edges(const WindowTriangle<F>& triangle, const F& area) {
  using I = Int<F>;
  const auto edge = [&](const WindowVertex<F>& from, const WindowVertex<F>& to) {
    const F inwards = select(area > 0.0F, F(1), F(-1));
    const I a = to_subpixels((from.y - to.y) * inwards), b = to_subpixels((to.x - from.x) * inwards);
    return Edge<I>{a, b, to_subpixels(from.x), to_subpixels(from.y), select(owns_edge(a, b), I(0), I(-1))};
  };
  return {edge(triangle[0], triangle[1]), edge(triangle[1], triangle[2]), edge(triangle[2], triangle[0])};
}

template <class I>
I pixel_center(const I& pixel) {
  return pixel * subpixels + subpixels / 2;
}

/// E at the centre of pixel (x, y).
inline std::int64_t edge_function(const Edge<std::int32_t>& edge, int x, int y) {
  return std::int64_t{edge.a} * (pixel_center(x) - edge.x0) + std::int64_t{edge.b} * (pixel_center(y) - edge.y0) +
         edge.bias;
}

inline std::array<std::int64_t, 3> edge_functions(const std::array<Edge<std::int32_t>, 3>& edges, int x, int y) {
  return {edge_function(edges[0], x, y), edge_function(edges[1], x, y), edge_function(edges[2], x, y)};
}

/// Whether none of the three edge functions is negative.
template <class I>
Mask<I> is_covered(const std::array<I, 3>& values) {
  return (values[0] | values[1] | values[2]) >= 0;
}

/// How far from its pixel narrow_edge_function may be stepped, along each axis.
inline constexpr int narrow_edge_reach = 64;

/// edge_function in 32 bits, for lanes: ⌊E / 256⌋, which has E's sign, and grows by exactly a or b a pixel. Far from
/// the edge it saturates, at a value that `narrow_edge_reach` steps can neither overflow nor take through zero.
template <class I>
I narrow_edge_function(const Edge<I>& edge, const I& x, const I& y) {
  constexpr float limit = 0x1p30F;
  constexpr auto saturated = static_cast<int>(limit);
  static_assert(2 * (narrow_edge_reach - 1) * (2 * guard_band + 1) * subpixels < 0.99F * limit);

  // The offsets split into whole pixels and a rest in [-128, 127], whose products fit.
  const I dx = pixel_center(x) - edge.x0, dy = pixel_center(y) - edge.y0;
  const I whole_x = (dx + subpixels / 2) >> subpixel_bits, whole_y = (dy + subpixels / 2) >> subpixel_bits;
  const I rest = edge.a * (dx - whole_x * subpixels) + edge.b * (dy - whole_y * subpixels) + edge.bias;
  // The sum may wrap on the way, but is exact whenever the estimate says that it is small.
  const I exact =
      as_int(as_uint(edge.a) * as_uint(whole_x) + as_uint(edge.b) * as_uint(whole_y) + as_uint(rest >> subpixel_bits));
  const Float<I> estimate = fma(to_float(edge.a), to_float(whole_x), to_float(edge.b) * to_float(whole_y));
  return select(abs(estimate) < limit, exact, select(estimate > 0.0F, I(saturated), I(-saturated)));
}

}  // namespace twinpipe
