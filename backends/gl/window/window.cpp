#include "twinpipe/backends/gl/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "twinpipe/backends/gl/gl_backend.hpp"
#include "twinpipe/backends/gl/window/glfw_context.hpp"

namespace twinpipe {

Window::Window(const WindowDesc& desc) : backend_(open(desc)), device_(backend_) {}

// Resources may keep the context, and with it the window, alive for longer.
Window::~Window() { glfwHideWindow(window_); }

std::shared_ptr<gl::GlBackend> Window::open(const WindowDesc& desc) {
  if (whole(desc.size).empty()) {
    throw ValidationError(Mistake::invalid_size, fmt::format("a window's size is {}x{}, and must be at least 1x1",
                                                             desc.size.width, desc.size.height));
  }
  auto context = std::make_unique<gl::GlfwContext>(desc.size, desc.title);
  window_ = context->window();
  return std::make_shared<gl::GlBackend>(std::move(context));
}

Size Window::size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

void Window::present(const Target& target) {
  if (!target.color) throw ValidationError(Mistake::missing_resource, "the target to present has no colour texture");
  if (target.color.owner() != backend_.get()) {
    throw ValidationError(Mistake::foreign_resource, "the target to present must come from the window's own device");
  }
  if (const FormatRow& format = describe(target.color.desc().format); format.is_depth) {
    throw ValidationError(Mistake::wrong_format,
                          fmt::format("the target to present has {} where a colour format is needed", format.name));
  }
  backend_->present(target.color, size(), [&] { glfwSwapBuffers(window_); });
}

bool Window::poll_events() {
  glfwPollEvents();
  return glfwWindowShouldClose(window_) == GLFW_FALSE;
}

}  // namespace twinpipe
