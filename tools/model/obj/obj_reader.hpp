#pragma once

#include "twinpipe/tools/model/reading.hpp"

namespace twinpipe::obj {

/// Makes a mesh and an instance for each material that has faces.
void read(std::string_view text, ModelReading& reading);

}  // namespace twinpipe::obj
