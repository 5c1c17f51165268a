#include "twinpipe/tools/scene/file/transform.hpp"

#include <cmath>

#include "twinpipe/pipeline/lanes/transforms.hpp"

namespace twinpipe::scene_file {
namespace {

Mat4f unpack(const Matrix& matrix) { return Mat4f(matrix.data()); }

Matrix pack(const Mat4f& matrix) {
  Matrix packed{};
  std::copy_n(matrix.data(), packed.size(), packed.begin());
  return packed;
}

Vec3f read_vector(const Node& node) {
  std::array<float, 3> numbers{};
  read(node, numbers);
  return Vec3f(numbers.data());
}

Field vector_field(std::string_view key, Vec3f& vector) {
  return {key, [&vector](const Node& node) { vector = read_vector(node); }};
}

Mat4f read_scale(const Node& node) {
  return scaling(node.kind == Node::Kind::list ? read_vector(node) : vec3(node.real()));
}

Mat4f read_rotation(const Node& table, float time) {
  Vec3f axis{0, 0, 1};
  float start = 0;
  float speed = 0;
  read_table(table, {vector_field("axis", axis), field("degrees", start), field("degrees_per_second", speed)});
  if (dot(axis, axis) == 0) table.fail("'axis' must not be zero");
  // The remainder is exact, so a late time loses no precision.
  const double angle = std::remainder(double{start} + double{speed} * double{time}, 360);
  return rotation(axis, radians(static_cast<float>(angle)));
}

Mat4f read_look_at(const Node& table) {
  Vec3f eye{0, 0, 0}, target{0, 0, 0}, up{0, 1, 0};
  read_table(table, {required(vector_field("eye", eye)), vector_field("target", target), vector_field("up", up)});
  const Vec3f side = cross(up, Vec3f(eye - target));
  if (dot(side, side) == 0) table.fail("'target' must differ from 'eye', and must not lie along 'up' from it");
  return look_at(eye, target, up);
}

Mat4f read_perspective(const Node& table, float aspect) {
  float fov_y = 45, near = 0.1F, far = 100;
  read_table(table, {field("fov_y", fov_y), field("near", near), field("far", far)});
  if (fov_y <= 0 || fov_y >= 180) table.fail("needs 0 < fov_y < 180, in degrees");
  if (near <= 0 || far <= near) table.fail("needs 0 < near < far");
  return perspective(radians(fov_y), aspect, near, far);
}

Mat4f read_orthographic(const Node& table, float aspect) {
  float height = 2, near = -1, far = 1;
  read_table(table, {field("height", height), field("near", near), field("far", far)});
  if (height <= 0 || near == far) table.fail("needs a positive height, and 'near' and 'far' that differ");
  const float top = height / 2;
  return orthographic(-top * aspect, top * aspect, -top, top, near, far);
}

Mat4f for_normals(const Mat4f& transform) {
  Mat4f result = Mat4f::Identity();
  result.topLeftCorner<3, 3>() = normal_matrix(transform);
  return result;
}

bool is_rows(const Node& node) {
  if (node.kind != Node::Kind::list || node.children.empty()) return false;
  const Node::Kind first = node.children.front().kind;
  return first != Node::Kind::text && first != Node::Kind::table;
}

/// Into the upper left corner.
Matrix read_rows(const Node& node, std::size_t rows, std::size_t columns) {
  Matrix matrix{};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::vector<Node>& numbers = node.items(rows, rows)[row].items(columns, columns);
    for (std::size_t column = 0; column < columns; ++column) matrix[4 * column + row] = numbers[column].real();
  }
  return matrix;
}

}  // namespace

Transforms::Transforms(const Node& definitions, float aspect, float time) : aspect_(aspect), time_(time) {
  for (const Node& definition : definitions.entries()) named_.emplace(definition.key, evaluate(definition));
}

std::vector<float> Transforms::read_matrix(const Node& node, std::size_t rows, std::size_t columns) const {
  const Matrix matrix = is_rows(node) ? read_rows(node, rows, columns) : evaluate(node);
  std::vector<float> corner(rows * columns);
  for (std::size_t i = 0; i < corner.size(); ++i) corner[i] = matrix[4 * (i / rows) + i % rows];
  return corner;
}

Matrix Transforms::evaluate(const Node& node) const {
  if (node.kind == Node::Kind::text) return look_up(node, "transform", named_);
  if (node.kind == Node::Kind::table) return read_factor(node);
  if (is_rows(node)) return read_rows(node, 4, 4);
  if (node.kind != Node::Kind::list) node.fail_expecting("rows of numbers, a transform, or a list of transforms");

  Mat4f product = Mat4f::Identity();
  for (const Node& factor : node.children) product = product * unpack(evaluate(factor));
  return pack(product);
}

Matrix Transforms::read_factor(const Node& table) const {
  Mat4f factor = Mat4f::Identity();
  read_choice(table, {{"perspective", [&](const Node& node) { factor = read_perspective(node, aspect_); }},
                      {"orthographic", [&](const Node& node) { factor = read_orthographic(node, aspect_); }},
                      {"look_at", [&](const Node& node) { factor = read_look_at(node); }},
                      {"translate", [&](const Node& node) { factor = translation(read_vector(node)); }},
                      {"scale", [&](const Node& node) { factor = read_scale(node); }},
                      {"rotate", [&](const Node& node) { factor = read_rotation(node, time_); }},
                      {"normal_matrix", [&](const Node& node) { factor = for_normals(unpack(evaluate(node))); }}});
  if (!factor.allFinite()) table.fail("this transform's numbers are not finite");
  return pack(factor);
}

}  // namespace twinpipe::scene_file
