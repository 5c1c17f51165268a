#pragma once

#include <span>
#include <string>

namespace twinpipe {

/// A message such as "unknown mesh 'cub'; did you mean 'cube'? (known: cube, floor)". It suggests the nearest known
/// name, unless none is near.
std::string unknown_name_message(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace twinpipe
