#pragma once

#include "twinpipe/pipeline/device/spelling.hpp"
#include "twinpipe/pipeline/state/basic_types.hpp"
#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/tools/scene/shader_file.hpp"

/// The values of options, from their text. Each throws an Error that says what is allowed.
namespace twinpipe::cli {

Size parse_size(std::string_view text);
float parse_time(std::string_view text);
int parse_threads(std::string_view text);
unsigned parse_loop_limit(std::string_view text);

/// Adds "N=image.png" to `channels`.
void parse_channel(std::string_view text, Channels& channels);

template <class Enum>
Enum parse_name(std::string_view text) {
  if (const std::optional<Enum> value = parse_enum<Enum>(text)) return *value;
  throw Error(unknown_name_message("value", text, names_of<Enum>()));
}

}  // namespace twinpipe::cli
