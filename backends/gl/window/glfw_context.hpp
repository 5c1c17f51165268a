#pragma once

#include <GLFW/glfw3.h>

#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

/// A window and its context, which GLFW makes and destroys as one.
class GlfwContext final : public Context {
 public:
  /// Throws NoDriverError.
  GlfwContext(Size size, const std::string& title);

  GLFWwindow* window() const { return window_.get(); }

 private:
  bool make_current() noexcept override;
  void release() noexcept override { glfwMakeContextCurrent(callers_); }

  std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)> window_;
  GLFWwindow* callers_ = nullptr;
};

}  // namespace twinpipe::gl
