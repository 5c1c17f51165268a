#pragma once

#include "twinpipe/pipeline/lanes/vector_builtins.hpp"

/// Cameras and model matrices that have the same bits on every machine. Angles are in radians. Spaces are right-handed;
/// the camera looks along -z, and projections give GL's initial clip volume, with depth from -1 to 1.
namespace twinpipe {

Mat4f translation(const Vec3f& offset);
Mat4f scaling(const Vec3f& factors);

/// Counter-clockwise, seen from the tip of `axis`, which may have any length but zero.
Mat4f rotation(const Vec3f& axis, float angle);

/// view_from_world.
Mat4f look_at(const Vec3f& eye, const Vec3f& target, const Vec3f& up = {0, 1, 0});

/// clip_from_view. `aspect` is width over height; the distances are positive.
Mat4f perspective(float vertical_field_of_view, float aspect, float near_distance, float far_distance);
Mat4f orthographic(float left, float right, float bottom, float top, float near_distance, float far_distance);

/// Of the upper left 3x3. It is negative if the transform mirrors.
float linear_determinant(const Mat4f& transform);

/// What turns normals when `transform` moves positions: the inverse transpose of its upper left 3x3, up to a positive
/// factor. It exists for a flattening transform too.
Mat3f normal_matrix(const Mat4f& transform);

}  // namespace twinpipe
