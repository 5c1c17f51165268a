#include "twinpipe/pipeline/lanes/transforms.hpp"

namespace twinpipe {
namespace {

/// The columns of the upper left 3x3.
std::array<Vec3f, 3> axes_of(const Mat4f& transform) {
  return {xyz(transform.col(0)), xyz(transform.col(1)), xyz(transform.col(2))};
}

}  // namespace

Mat4f translation(const Vec3f& offset) {
  Mat4f result = Mat4f::Identity();
  result.col(3) = vec4(offset, 1);
  return result;
}

Mat4f scaling(const Vec3f& factors) { return vec4(factors, 1).asDiagonal(); }

Mat4f rotation(const Vec3f& axis, float angle) {
  const Vec3f unit = normalize(axis);
  const float cosine = cos(angle);
  Mat4f result = Mat4f::Identity();
  for (int i = 0; i < 3; ++i) {
    // Rodrigues' formula, for each axis of the space.
    const Vec3f v = Vec3f::Unit(i);
    result.col(i) = vec4(v * cosine + cross(unit, v) * sin(angle) + unit * (unit[i] * (1 - cosine)), 0);
  }
  return result;
}

Mat4f look_at(const Vec3f& eye, const Vec3f& target, const Vec3f& up) {
  const Vec3f back = normalize(eye - target);
  const Vec3f right = normalize(cross(up, back));
  const std::array<Vec3f, 3> axes{right, cross(back, right), back};
  Mat4f result = Mat4f::Identity();
  for (int i = 0; i < 3; ++i) result.row(i) = vec4(axes[i], -dot(axes[i], eye)).transpose();
  return result;
}

Mat4f perspective(float vertical_field_of_view, float aspect, float near_distance, float far_distance) {
  const float focal_length = 1 / tan(vertical_field_of_view / 2);
  const float depth = far_distance - near_distance;
  return Mat4f{{focal_length / aspect, 0, 0, 0},
               {0, focal_length, 0, 0},
               {0, 0, -(far_distance + near_distance) / depth, -2 * near_distance * (far_distance / depth)},
               {0, 0, -1, 0}};
}

Mat4f orthographic(float left, float right, float bottom, float top, float near_distance, float far_distance) {
  const float width = right - left, height = top - bottom, depth = far_distance - near_distance;
  return Mat4f{{2 / width, 0, 0, -(right + left) / width},
               {0, 2 / height, 0, -(top + bottom) / height},
               {0, 0, -2 / depth, -(far_distance + near_distance) / depth},
               {0, 0, 0, 1}};
}

float linear_determinant(const Mat4f& transform) {
  const auto [x, y, z] = axes_of(transform);
  return dot(cross(x, y), z);
}

Mat3f normal_matrix(const Mat4f& transform) {
  // The cofactors, of a copy scaled to about 1 so that they neither overflow nor vanish.
  const float largest = transform.topLeftCorner<3, 3>().cwiseAbs().maxCoeff();
  const Mat4f scaled = transform / max(largest, std::numeric_limits<float>::min());
  const auto [x, y, z] = axes_of(scaled);
  Mat3f cofactors;
  cofactors << cross(y, z), cross(z, x), cross(x, y);
  return linear_determinant(scaled) < 0 ? Mat3f(-cofactors) : cofactors;
}

}  // namespace twinpipe
