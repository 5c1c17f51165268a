#include "twinpipe/tools/model/obj/obj_file.hpp"

#include <charconv>
#include <map>

#include <fmt/core.h>

#include "twinpipe/tools/model/obj/statements.hpp"
#include "twinpipe/tools/model/shader_math.hpp"

namespace twinpipe::obj {
namespace {

constexpr Float4 white{1, 1, 1, 1};

class Parser {
 public:
  Parser(std::string_view text, const std::string& file_name) : statements_(text, file_name) {}

  ObjFile parse() && {
    while (const std::optional<std::string_view> keyword = statements_.next_keyword()) read_statement(*keyword);
    if (!file_.colors.empty()) file_.colors.resize(file_.positions.size(), white);
    if (file_.faces.empty() && !file_.positions.empty()) file_.has_points_or_lines = true;
    return std::move(file_);
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_position();
    } else if (keyword == "f") {
      read_face();
    } else if (keyword == "vn") {
      file_.normals.push_back(unit(read_vector()));
    } else if (keyword == "vt") {
      const double u = statements_.number();
      file_.uvs.push_back({static_cast<float>(u), static_cast<float>(1 - statements_.optional_number().value_or(0))});
    } else if (keyword == "s") {
      read_smoothing_group();
    } else if (keyword == "usemtl") {
      material_name_ = statements_.name();
      material_ = absent;
    } else if (keyword == "mtllib") {
      file_.material_libraries.push_back(statements_.name());
    } else if (keyword == "p" || keyword == "l") {
      file_.has_points_or_lines = true;
    } else if (keyword == "curv" || keyword == "surf") {
      file_.has_free_form_geometry = true;
    }
  }

  Double3 read_vector() { return {statements_.number(), statements_.number(), statements_.number()}; }

  /// One more number is a weight for free-form surfaces. Three more are a colour, by a common extension.
  void read_position() {
    file_.positions.push_back(read_vector());
    const std::optional<double> red = statements_.optional_number();
    const std::optional<double> green = red ? statements_.optional_number() : std::nullopt;
    if (!red || !green) return;
    const Double3 color{*red, *green, statements_.number()};
    file_.colors.resize(file_.positions.size(), white);
    file_.colors.back() = linear_color(to_float(color), 1);
  }

  void read_smoothing_group() {
    const std::string_view name = statements_.word();
    const bool is_flat = name.empty() || name == "off" || name == "0";
    smoothing_group_ = is_flat ? 0 : smoothing_groups_.try_emplace(name, smoothing_groups_.size() + 1).first->second;
  }

  std::uint32_t current_material() {
    if (material_ != absent) return material_;
    const auto [entry, is_new] = materials_.try_emplace(material_name_, materials_.size());
    if (is_new) file_.material_names.push_back(material_name_);
    material_ = entry->second;
    return material_;
  }

  void read_face() {
    Face face{.first_corner = file_.corners.size(),
              .line = statements_.line(),
              .material = current_material(),
              .smoothing_group = smoothing_group_};
    for (std::string_view word = statements_.word(); !word.empty(); word = statements_.word()) {
      file_.corners.push_back(parse_corner(word));
      ++face.corner_count;
    }
    if (face.corner_count < 3) {
      throw statements_.error(fmt::format("a face needs at least 3 corners, and this has {}", face.corner_count));
    }
    file_.faces.push_back(face);
  }

  Corner parse_corner(std::string_view word) const {
    std::string_view rest = word;
    const auto malformed = [&] {
      return statements_.error(fmt::format(
          "'{}' is not a corner; the forms are v, v/vt, v//vn and v/vt/vn, counting from 1 or from -1", word));
    };
    const auto take_index = [&](std::size_t defined) {
      std::int32_t number = 0;
      const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr;
      if (number == 0) throw malformed();
      rest.remove_prefix(end - rest.data());
      return resolve_index(number, defined);
    };
    const auto take_slash = [&] {
      const bool found = rest.starts_with('/');
      if (found) rest.remove_prefix(1);
      return found;
    };

    Corner corner{.position = take_index(file_.positions.size())};
    if (rest == "//") return corner;  // Some exporters write both slashes whatever follows.
    if (take_slash() && !rest.starts_with('/')) corner.uv = take_index(file_.uvs.size());
    if (take_slash()) corner.normal = take_index(file_.normals.size());
    if (!rest.empty()) throw malformed();
    return corner;
  }

  /// A positive index may refer to a later line, so check_indices sees to those.
  std::uint32_t resolve_index(std::int32_t number, std::size_t defined) const {
    const std::int64_t index = number > 0 ? number - 1 : static_cast<std::int64_t>(defined) + number;
    if (index < 0) throw statements_.error(fmt::format("index {} goes back past all {} so far", number, defined));
    return static_cast<std::uint32_t>(index);
  }

  Statements statements_;
  ObjFile file_;
  std::map<std::string_view, std::uint32_t> smoothing_groups_;
  std::uint32_t smoothing_group_ = 0;
  std::map<std::string, std::uint32_t> materials_;
  std::string material_name_;
  std::uint32_t material_ = absent;  ///< Until a face uses the name.
};

void check_indices(const ObjFile& file, const std::string& file_name) {
  for (const Face& face : file.faces) {
    const auto check = [&](std::uint32_t index, std::size_t count, std::string_view keyword) {
      if (index == absent || index < count) return;
      throw FileError(fmt::format("{}:{}: the face uses '{}' number {}, and the file has {}", file_name, face.line,
                                  keyword, index + 1, count));
    };
    for (const Corner& corner : file.corners_of(face)) {
      check(corner.position, file.positions.size(), "v");
      check(corner.uv, file.uvs.size(), "vt");
      check(corner.normal, file.normals.size(), "vn");
    }
  }
}

}  // namespace

ObjFile parse_obj(std::string_view text, const std::string& file_name) {
  ObjFile file = Parser(text, file_name).parse();
  check_indices(file, file_name);
  return file;
}

}  // namespace twinpipe::obj
