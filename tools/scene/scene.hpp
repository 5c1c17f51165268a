#pragma once

#include <filesystem>
#include <variant>

#include "twinpipe/pipeline/device/device.hpp"
#include "twinpipe/pipeline/device/uniforms.hpp"

/// A picture as a plain value: resources, and the commands of pipeline/device/commands.hpp with indices for handles.
///
///   Scene scene({512, 512});
///   SceneDraw draw = make_draw(scene, scene.add(stock_program("flat")));
///   draw.vertex_buffers = {scene.add(scene_buffer(corners))};
///   draw.count = 3;
///   set_uniform(scene, draw, "color", {1, 0.6F, 0.1F, 1});
///   scene.commands = {SceneClear{.color = Color{0, 0, 0, 1}}, draw};
///   const Image picture = render(device, scene);  // in player.hpp
///
/// An `origin` is where an item was written, as "file:line". If there is one, errors about the item start with it.
namespace twinpipe {

/// A position in the scene's list of that kind of item.
template <class Item>
struct SceneId {
  std::size_t index = 0;

  bool operator==(const SceneId&) const = default;
};

/// Looks `id` up in a scene's list, or in a list that parallels it.
template <class Element, class Item>
const Element& item_at(const std::vector<Element>& list, SceneId<Item> id) {
  if (id.index < list.size()) return list[id.index];
  throw ValidationError(Mistake::missing_resource, "the scene refers to item " + std::to_string(id.index) +
                                                       " of a list of " + std::to_string(list.size()));
}

struct SceneBuffer {
  std::string name{};
  std::vector<std::byte> bytes{};
  BufferUsage usage = BufferUsage::static_draw;
  std::string origin{};
};

/// The image's top row lies at t = 0.
struct SceneTexture {
  std::string name{};
  Image image{};
  Mipmaps mipmaps = Mipmaps::generate;
  std::string origin{};
};

/// Starts with colour (0, 0, 0, 0) and depth 1.
struct SceneTarget {
  std::string name{};
  TargetDesc desc{};
  std::string origin{};
};

using ProgramId = SceneId<ProgramDesc>;
using BufferId = SceneId<SceneBuffer>;
using TextureId = SceneId<SceneTexture>;
using TargetId = SceneId<SceneTarget>;

/// The target that holds the scene's picture. The others are off screen.
inline constexpr TargetId picture_target{0};

/// What a sampler reads: a texture, or a target's colour, which has no mipmaps and has its bottom row at t = 0.
struct SceneBinding {
  std::variant<std::monostate, TextureId, TargetId> source{};
  Sampler sampler{};
};

struct SceneIndices {
  BufferId buffer{};
  IndexType type = IndexType::uint32;
};

struct SceneClear {
  TargetId target = picture_target;
  std::optional<Color> color{};
  std::optional<float> depth{};
  std::optional<Rect> scissor{};
  ColorMask color_mask{};
  std::string origin{};
};

/// Start from make_draw, which fills in what follows from the program and the target.
struct SceneDraw {
  TargetId target = picture_target;
  ProgramId program{};
  RenderState state{};
  Rect viewport{};
  std::optional<Rect> scissor{};

  std::vector<VertexAttribute> attributes{};  ///< One for each of the program's, in its order.
  std::vector<BufferId> vertex_buffers{};
  std::optional<SceneIndices> indices{};
  std::size_t first = 0;  ///< The first vertex or, in an indexed draw, the first index.
  std::size_t count = 0;

  std::vector<std::byte> uniforms{};     ///< Laid out as the program's interface says: see set_uniform.
  std::vector<SceneBinding> textures{};  ///< One for each of the program's samplers: see set_texture.
  std::string origin{};
};

struct SceneUpdateBuffer {
  BufferId buffer{};
  std::size_t offset = 0;
  std::vector<std::byte> bytes{};
  std::string origin{};
};

using SceneCommand = std::variant<SceneClear, SceneDraw, SceneUpdateBuffer>;

constexpr TargetDesc color_and_depth(Size size) { return {size, Format::rgba8, Format::depth24}; }

struct Scene {
  explicit Scene(Size size) : targets{{.name = "picture", .desc = color_and_depth(size)}} {}

  /// Of the picture.
  Size size() const { return item_at(targets, picture_target).desc.size; }

  ProgramId add(ProgramDesc program);
  BufferId add(SceneBuffer buffer);
  TextureId add(SceneTexture texture);
  TargetId add(SceneTarget target);

  std::vector<ProgramDesc> programs;
  std::vector<SceneBuffer> buffers;
  std::vector<SceneTexture> textures;
  std::vector<SceneTarget> targets;
  std::vector<SceneCommand> commands;

  std::vector<std::filesystem::path> files;  ///< What the scene was read from, so that no output replaces one of them.
};

template <PlainRange Range>
std::vector<std::byte> copy_bytes(const Range& data) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(data));
  return {bytes.begin(), bytes.end()};
}

template <PlainRange Range>
SceneBuffer scene_buffer(const Range& data, BufferUsage usage = BufferUsage::static_draw) {
  return {.bytes = copy_bytes(data), .usage = usage};
}

/// A draw over the whole target, with the program's default uniforms, and as yet no buffers, count or textures. See
/// resolve_layout for `layout`.
SceneDraw make_draw(const Scene& scene, ProgramId program, const VertexLayout& layout = {},
                    TargetId target = picture_target);

/// A draw of one triangle that covers the target. It gives the program's first attribute its corners, as vec2s in
/// normalized device coordinates.
SceneDraw make_screen_draw(Scene& scene, ProgramId program, TargetId target = picture_target);

/// Sets a uniform of the draw's program that is not a sampler: see pipeline/device/uniforms.hpp.
void set_uniform(const Scene& scene, SceneDraw& draw, const UniformKey& key, const UniformValue& value);

/// Binds a sampler of the draw's program. Throws a ValidationError for an unknown name.
void set_texture(const Scene& scene, SceneDraw& draw, const UniformKey& key, const SceneBinding& binding);

}  // namespace twinpipe
