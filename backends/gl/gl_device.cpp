#include "twinpipe/backends/gl/gl_device.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "twinpipe/backends/gl/egl_drivers.hpp"
#include "twinpipe/backends/gl/gl_backend.hpp"

namespace twinpipe {
namespace {

/// The settings that choose a driver are the likeliest reason for having none.
std::string no_driver_advice() {
  std::vector<std::string> settings;
  for (const char* name : {"__EGL_VENDOR_LIBRARY_FILENAMES", "__EGL_VENDOR_LIBRARY_DIRS", "LIBGL_ALWAYS_SOFTWARE",
                           "LIBGL_DRIVERS_PATH", "GALLIUM_DRIVER", "MESA_GL_VERSION_OVERRIDE"}) {
    if (const char* value = std::getenv(name)) settings.push_back(fmt::format("{}={}", name, value));
  }
  const std::string install = "On Debian, the packages libegl1, libegl-mesa0 and libgl1-mesa-dri give a driver.";
  return settings.empty() ? install : fmt::format("The environment sets {}. {}", fmt::join(settings, ", "), install);
}

}  // namespace

std::vector<GlDriver> list_gl_drivers() {
  const gl::StartedDrivers started = gl::start_egl_drivers();
  std::vector<GlDriver> drivers;
  drivers.reserve(started.contexts.size());
  for (const auto& context : started.contexts) drivers.push_back(context->driver());
  return drivers;
}

Device gl_device(const GlOptions& options) {
  gl::StartedDrivers started = gl::start_egl_drivers(options.driver);
  if (started.contexts.empty()) {
    throw NoDriverError(fmt::format("no OpenGL driver: {}. {}", fmt::join(started.failures, "; "), no_driver_advice()));
  }
  if (options.driver >= started.contexts.size()) {
    throw NoDriverError(fmt::format("no OpenGL driver with index {}: the last one has index {}", options.driver,
                                    started.contexts.size() - 1));
  }
  return Device(std::make_shared<gl::GlBackend>(std::move(started.contexts[options.driver])));
}

}  // namespace twinpipe
