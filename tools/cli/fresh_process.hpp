#pragma once

#include <string>
#include <vector>

namespace twinpipe::cli {

/// Runs this program again with these arguments, and gives its standard output. Neither Twinpipe nor a GL driver finds
/// compiled shaders there, and none are left behind. Throws an Error if it fails.
std::string run_with_empty_caches(std::vector<std::string> arguments);

}  // namespace twinpipe::cli
