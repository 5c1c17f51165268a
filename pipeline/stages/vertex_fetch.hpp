#pragma once

#include <span>

#include "twinpipe/pipeline/stages/fixed_point.hpp"
#include "twinpipe/pipeline/state/vertex_layout.hpp"

namespace twinpipe {

/// Calls `function` with a zero of the C++ type of the indices.
template <class Function>
decltype(auto) with_index_type(IndexType type, Function function) {
  if (type == IndexType::uint8) return function(std::uint8_t{});
  if (type == IndexType::uint16) return function(std::uint16_t{});
  return function(std::uint32_t{});
}

/// GL 4.6 §10.3.10 "Array Indices in Buffer Objects".
template <class Index>
std::uint32_t fetch_index(const std::byte* indices, std::size_t element) {
  return registers::load<Index>(indices + element * sizeof(Index));
}

/// Where a vertex's value starts, or null if it does not lie whole in the buffer; it then reads as zeros. GL 4.6
/// §10.3.5 "Transferring Array Elements" and §10.3.7 "Robust Buffer Access".
inline const std::byte* attribute_address(const VertexAttribute& attribute, std::span<const std::byte> buffer,
                                          std::uint32_t vertex) {
  const std::size_t start = attribute.offset + vertex * attribute.step_bytes();
  return start + attribute.value_bytes() <= buffer.size() ? buffer.data() + start : nullptr;
}

/// The attribute that the shader sees, from the 16 bytes at its address as four little-endian words: GL 4.6 §10.3.2
/// "Specifying Arrays for Generic Vertex Attributes". Components that the array lacks are those of (0, 0, 0, 1).
template <class U>
Vec4<Float<U>> decode_attribute(const VertexAttribute& attribute, const std::array<U, 4>& words) {
  using F = Float<U>;
  const ComponentTypeRow& type = describe(attribute.type);
  const auto b = static_cast<int>(8 * type.bytes);
  return generate_vector<4>([&](int i) -> F {
    if (i >= attribute.components) return i == 3 ? 1 : 0;
    if (attribute.type == ComponentType::float32) return as_float(words[i]);
    const U at_top = words[i * b / 32] << (32 - b - i * b % 32);
    const F c = type.is_signed ? to_float(as_int(at_top) >> (32 - b)) : to_float(at_top >> (32 - b));
    if (!attribute.normalized) return c;
    return type.is_signed ? float_from_snorm(c, b) : float_from_unorm(c, b);
  });
}

}  // namespace twinpipe
