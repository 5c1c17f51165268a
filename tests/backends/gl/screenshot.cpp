#include "screenshot.hpp"

#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <X11/Xutil.h>

namespace twinpipe {

Image screenshot(GLFWwindow* window) {
  Size size;
  glfwGetFramebufferSize(window, &size.width, &size.height);
  XImage* shown =
      XGetImage(glfwGetX11Display(), glfwGetX11Window(window), 0, 0, size.width, size.height, AllPlanes, ZPixmap);
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto component = [&](int shift) { return static_cast<std::uint8_t>(XGetPixel(shown, x, y) >> shift); };
      image.at(x, y) = {component(16), component(8), component(0), 255};
    }
  }
  XDestroyImage(shown);
  return image;
}

}  // namespace twinpipe
