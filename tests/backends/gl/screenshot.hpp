#pragma once

#include "twinpipe/pipeline/state/image.hpp"

struct GLFWwindow;

namespace twinpipe {

/// What the X server shows in a window. Xlib's macros clash with GoogleTest, so this has a file of its own.
Image screenshot(GLFWwindow* window);

}  // namespace twinpipe
