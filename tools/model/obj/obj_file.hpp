#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "twinpipe/tools/model/geometry.hpp"

namespace twinpipe::obj {

inline constexpr std::uint32_t absent = 0xFFFFFFFF;

/// Indices from 0 into the lists of an ObjFile.
struct Corner {
  std::uint32_t position = 0;
  std::uint32_t uv = absent;
  std::uint32_t normal = absent;
};

struct Face {
  std::size_t first_corner = 0;
  std::size_t corner_count = 0;
  std::size_t line = 0;
  std::uint32_t material = 0;
  std::uint32_t smoothing_group = 0;  ///< 0 is flat.
};

/// The statements of an OBJ file, with every index in range.
struct ObjFile {
  std::vector<Double3> positions;
  std::vector<Float4> colors;  ///< Linear. One for each position, or none.
  std::vector<Float2> uvs;     ///< With v = 0 at a picture's top.
  std::vector<Double3> normals;
  std::vector<Corner> corners;
  std::vector<Face> faces;
  std::vector<std::string> material_names;      ///< Those that faces use; empty for faces before any `usemtl`.
  std::vector<std::string> material_libraries;  ///< The text after each `mtllib`.
  bool has_points_or_lines = false;
  bool has_free_form_geometry = false;

  std::span<const Corner> corners_of(const Face& face) const {
    return std::span(corners).subspan(face.first_corner, face.corner_count);
  }
};

ObjFile parse_obj(std::string_view text, const std::string& file_name);

}  // namespace twinpipe::obj
