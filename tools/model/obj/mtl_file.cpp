#include "twinpipe/tools/model/obj/mtl_file.hpp"

#include <fmt/core.h>

#include "twinpipe/tools/image/files.hpp"
#include "twinpipe/tools/model/obj/statements.hpp"
#include "twinpipe/tools/model/shader_math.hpp"

namespace twinpipe::obj {
namespace {

namespace fs = std::filesystem;

struct TextureMap {
  fs::path file;
  Float2 scale{1, 1};
  Float2 offset{0, 0};
  bool clamp = false;
};

/// What follows one `newmtl`.
struct Definition {
  std::optional<Float3> diffuse;
  std::optional<TextureMap> diffuse_map;
  std::optional<TextureMap> opacity_map;
  std::optional<double> opacity;
  double transparency = 0;  ///< Exporters disagree on which way `Tr` runs, so it counts only without a `d`.
};

using Definitions = std::map<std::string, Definition>;

/// Reads `u [v [w]]`; what is not given keeps its value.
void read_option_numbers(Statements& statements, Float2& values) {
  for (std::size_t i = 0; parse_number(statements.peek_word()); ++i) {
    const auto value = static_cast<float>(statements.number());
    if (i < values.size()) values[i] = value;
  }
}

TextureMap read_map(Statements& statements, const fs::path& folder) {
  constexpr auto ignored_word_options =
      std::to_array<std::string_view>({"-blendu", "-blendv", "-cc", "-colorspace", "-imfchan", "-type"});
  constexpr auto ignored_number_options = std::to_array<std::string_view>({"-bm", "-boost", "-mm", "-t", "-texres"});
  TextureMap map;
  while (true) {
    Statements after_option = statements;
    const std::string_view option = after_option.word();
    Float2 ignored{};
    if (option == "-s" || option == "-o") {
      read_option_numbers(after_option, option == "-s" ? map.scale : map.offset);
    } else if (option == "-clamp") {
      map.clamp = after_option.word() == "on";
    } else if (std::ranges::count(ignored_number_options, option) != 0) {
      read_option_numbers(after_option, ignored);
    } else if (std::ranges::count(ignored_word_options, option) != 0) {
      after_option.word();
    } else {
      break;
    }
    statements = after_option;
  }
  map.file = locate_file(folder, statements.name());
  return map;
}

void read_property(const std::string& keyword, Statements& statements, const fs::path& folder, Definition& definition) {
  if (keyword == "kd") {
    const std::string_view form = statements.peek_word();
    if (form == "spectral" || form == "xyz") return;
    const double red = statements.number();
    const std::optional<double> green = statements.optional_number();
    definition.diffuse = to_float(green ? Double3{red, *green, statements.number()} : Double3{red, red, red});
  } else if (keyword == "d") {
    if (statements.peek_word() == "-halo") statements.word();
    definition.opacity = statements.number();
  } else if (keyword == "tr") {
    definition.transparency = statements.number();
  } else if (keyword == "map_kd") {
    definition.diffuse_map = read_map(statements, folder);
  } else if (keyword == "map_d") {
    definition.opacity_map = read_map(statements, folder);
  }
}

/// Warns, and gives false, if the file cannot be read.
bool read_library(const fs::path& path, Definitions& definitions, ModelReading& reading) {
  std::string text;
  try {
    text = read_file(path);
  } catch (const FileError& error) {
    reading.warn(fmt::format("materials are left out: {}", error.what()));
    return false;
  }
  Statements statements(text, path.string());
  const fs::path folder = path.parent_path();
  Definition* current = nullptr;
  while (const std::optional<std::string_view> keyword = statements.next_keyword()) {
    if (keyword == "newmtl") {
      current = &definitions.insert_or_assign(statements.name(), Definition{}).first->second;
    } else if (current != nullptr) {
      read_property(lower_case(std::string(*keyword)), statements, folder, *current);
    }
  }
  return true;
}

/// `mtllib` takes a list of names, but exporters also write one name with blanks in it.
std::vector<fs::path> library_paths(const std::string& names, const fs::path& folder) {
  std::vector<fs::path> paths;
  const std::string lower_names = lower_case(names);
  constexpr std::string_view separator = ".mtl ";
  for (std::size_t start = 0; start < names.size(); start = names.find_first_not_of(' ', start)) {
    const std::size_t found = lower_names.find(separator, start);
    const std::size_t end = found != std::string::npos ? found + separator.size() - 1 : names.size();
    paths.push_back(locate_file(folder, names.substr(start, end - start)));
    start = end;
  }
  return paths;
}

std::optional<ModelTexture> load_texture(const std::optional<TextureMap>& map, ModelReading& reading) {
  if (!map) return std::nullopt;
  const std::optional<std::size_t> image = reading.add_image_file(map->file);
  if (!image) return std::nullopt;
  ModelTexture texture{.image = *image};
  if (map->clamp) texture.sampler.wrap_s = texture.sampler.wrap_t = Wrap::clamp_to_edge;
  return texture;
}

ModelMaterial make_material(const std::string& name, const Definition& definition, bool has_vertex_colors,
                            ModelReading& reading) {
  constexpr Float3 white{1, 1, 1};
  constexpr Float3 light_grey{0.8F, 0.8F, 0.8F};
  // OBJ does not say which side is the front, and many files mix them.
  ModelMaterial material{
      .name = name, .base_color_texture = load_texture(definition.diffuse_map, reading), .double_sided = true};

  const bool is_textured = material.base_color_texture.has_value();
  Float3 diffuse = definition.diffuse.value_or(is_textured || has_vertex_colors ? white : light_grey);
  // Some exporters write black where a texture stands in for the colour.
  if (definition.diffuse_map && diffuse == Float3{}) diffuse = is_textured ? white : light_grey;
  const double opacity = std::clamp(definition.opacity.value_or(1 - definition.transparency), 0.0, 1.0);
  material.base_color = linear_color(diffuse, static_cast<float>(opacity));

  if (definition.opacity_map) {
    if (definition.diffuse_map && definition.opacity_map->file == definition.diffuse_map->file) {
      material.alpha_mode = AlphaMode::mask;
    } else {
      reading.warn(fmt::format("material '{}': map_d is left out, as it is not the picture of map_Kd", name));
    }
  }
  if (opacity < 1) material.alpha_mode = AlphaMode::blend;
  return material;
}

/// MTL scales and offsets a v that runs upwards, and a model's v runs downwards.
UvTransform uv_transform(const TextureMap& map) {
  return {.u_axis = {map.scale[0], 0},
          .v_axis = {0, map.scale[1]},
          .offset = {map.offset[0], 1 - map.scale[1] - map.offset[1]}};
}

}  // namespace

std::vector<UvTransform> add_materials(const ObjFile& file, ModelReading& reading) {
  Definitions definitions;
  bool has_all_libraries = true;
  for (const std::string& names : file.material_libraries) {
    for (const fs::path& path : library_paths(names, reading.path.parent_path())) {
      if (!read_library(path, definitions, reading)) has_all_libraries = false;
    }
  }

  std::vector<UvTransform> transforms;
  for (const std::string& name : file.material_names) {
    if (has_all_libraries && !name.empty() && !definitions.contains(name)) {
      reading.warn(fmt::format("material '{}' is not defined in any mtllib", name));
    }
    const Definition& definition = definitions[name];
    reading.model.materials.push_back(make_material(name, definition, !file.colors.empty(), reading));
    transforms.push_back(definition.diffuse_map ? uv_transform(*definition.diffuse_map) : UvTransform{});
  }
  return transforms;
}

}  // namespace twinpipe::obj
