#pragma once

#include "twinpipe/tools/model/gltf/document.hpp"

/// §3.6.2 "Accessors": interleaved, sparse, normalized or without a view, and checked against their views.
namespace twinpipe::gltf {

/// Of an accessor whose elements have N numbers of any type. N is 2, 3, 4 or 16.
template <std::size_t N>
std::vector<std::array<float, N>> read_vectors(const Document& document, int accessor);

std::vector<std::uint32_t> read_indices(const Document& document, int accessor);

}  // namespace twinpipe::gltf
