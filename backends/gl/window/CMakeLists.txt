find_package(glfw3 3.3 REQUIRED)

# Apart from twinpipe::gl, so that a program with no window does not need GLFW or X to start.
twinpipe_library(gl_window
  SOURCES glfw_context.cpp window.cpp
  PUBLIC twinpipe::device
  PRIVATE twinpipe::gl twinpipe_glad glfw fmt::fmt)
target_compile_definitions(twinpipe_gl_window PRIVATE GLFW_INCLUDE_NONE)
