#pragma once

#include "twinpipe/pipeline/device/device.hpp"

namespace twinpipe::test {

/// Passes everything on to `device`, but with each C++ shader's GLSL twin in its place.
Device with_glsl_twins(Device device);

}  // namespace twinpipe::test
