#include "twinpipe/tools/model/gltf/nodes.hpp"

#include "twinpipe/tools/model/gltf/accessors.hpp"

namespace twinpipe::gltf {
namespace {

/// A property that must have N numbers if it has any.
template <std::size_t N>
std::array<double, N> numbers_or(const std::vector<double>& given, std::array<double, N> numbers, const char* name) {
  if (!given.empty() && given.size() != N) {
    throw Error(fmt::format("{} has {} numbers, where {} are needed", name, given.size(), N));
  }
  std::ranges::copy(given, numbers.begin());
  return numbers;
}

template <class Number>
Affine from_columns(const std::array<Number, 16>& numbers) {
  std::array<double, 16> m{};
  std::ranges::copy(numbers, m.begin());
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/// Dividing by the squared length keeps a quaternion that was rounded in the file from scaling the model.
Affine from_quaternion(const std::array<double, 4>& quaternion) {
  const auto [x, y, z, w] = quaternion;
  const double squared_length = x * x + y * y + z * z + w * w;
  const double s = squared_length > 0 ? 2 / squared_length : 0;
  return {.x = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
          .y = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
          .z = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

/// §3.5.3 "Transformations".
Affine parent_from_node(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return from_columns(numbers_or<16>(node.matrix, {}, "matrix"));
  const auto [x, y, z] = numbers_or<3>(node.translation, {0, 0, 0}, "translation");
  const Affine rotation = from_quaternion(numbers_or<4>(node.rotation, {0, 0, 0, 1}, "rotation"));
  const std::array scale = numbers_or<3>(node.scale, {1, 1, 1}, "scale");
  return {rotation.x * scale[0], rotation.y * scale[1], rotation.z * scale[2], {x, y, z}};
}

struct NodeState {
  std::optional<std::size_t> parent;
  bool is_reached = false;
  bool is_shown = false;
  Affine world_from_node;
};

/// §3.5.2 "Nodes and Hierarchy": the nodes must form disjoint trees.
std::vector<NodeState> link_parents(const Document& document) {
  std::vector<NodeState> states(document.nodes.size());
  for (std::size_t node = 0; node < states.size(); ++node) {
    within("nodes", node, [&] {
      for (const int child : document.nodes[node].children) {
        if (checked_item(states, child, "nodes").parent) {
          throw Error(fmt::format("its child nodes[{}] already has a parent, or is part of a cycle", child));
        }
        states[child].parent = node;
      }
    });
  }
  return states;
}

void mark_scene_roots(const Document& document, std::vector<NodeState>& states) {
  if (document.scenes.empty()) {
    for (NodeState& state : states) state.is_shown = true;
    return;
  }
  const int scene = std::max(document.defaultScene, 0);
  for (const int root : checked_item(document.scenes, scene, "scenes").nodes) {
    within("scenes", scene, [&] { checked_item(states, root, "nodes"); });
    states[root].is_shown = true;
  }
}

/// Passes transforms and visibility from parents to children, without recursion, as a chain may be of any length.
void propagate(const Document& document, std::vector<NodeState>& states) {
  std::vector<std::size_t> pending;
  for (std::size_t node = 0; node < states.size(); ++node) {
    if (!states[node].parent) pending.push_back(node);
  }
  while (!pending.empty()) {
    const std::size_t node = pending.back();
    pending.pop_back();
    NodeState& state = states[node];
    state.is_reached = true;
    state.world_from_node = within("nodes", node, [&] { return parent_from_node(document.nodes[node]); });
    if (state.parent) {
      state.world_from_node = states[*state.parent].world_from_node * state.world_from_node;
      state.is_shown = state.is_shown || states[*state.parent].is_shown;
    }
    pending.insert(pending.end(), document.nodes[node].children.begin(), document.nodes[node].children.end());
  }
  const auto unreached = std::ranges::find(states, false, &NodeState::is_reached);
  if (unreached != states.end()) {
    throw Error(fmt::format("nodes[{}]: its ancestors form a cycle", unreached - states.begin()));
  }
}

/// §3.7.3 "Skins": joints place a skinned mesh, and its own node does not. At rest all joints agree, so the first
/// speaks for them.
Affine rest_transform(const Document& document, const tinygltf::Skin& skin, const std::vector<NodeState>& states) {
  const Affine& world_from_joint =
      checked_item(states, checked_item(skin.joints, 0, "joints"), "nodes").world_from_node;
  if (skin.inverseBindMatrices < 0) return world_from_joint;
  const auto joints_from_mesh = read_vectors<16>(document, skin.inverseBindMatrices);
  return world_from_joint * from_columns(checked_item(joints_from_mesh, 0, "inverseBindMatrices"));
}

PlacedMesh place(const Document& document, std::size_t index, const std::vector<NodeState>& states) {
  const tinygltf::Node& node = document.nodes[index];
  checked_item(document.meshes, node.mesh, "meshes");
  const Affine transform = node.skin >= 0
                               ? rest_transform(document, checked_item(document.skins, node.skin, "skins"), states)
                               : states[index].world_from_node;
  for (const Double3& column : {transform.x, transform.y, transform.z, transform.origin}) {
    if (!std::isfinite(static_cast<float>(length(column)))) throw Error("its transform is beyond the range of a float");
  }
  return {index, node.mesh, transform};
}

}  // namespace

std::vector<PlacedMesh> place_meshes(const Document& document) {
  std::vector<NodeState> states = link_parents(document);
  mark_scene_roots(document, states);
  propagate(document, states);

  std::vector<PlacedMesh> placed;
  for (std::size_t node = 0; node < states.size(); ++node) {
    if (!states[node].is_shown || document.nodes[node].mesh < 0) continue;
    placed.push_back(within("nodes", node, [&] { return place(document, node, states); }));
  }
  return placed;
}

}  // namespace twinpipe::gltf
