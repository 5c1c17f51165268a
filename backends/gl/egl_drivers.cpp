#include "twinpipe/backends/gl/egl_drivers.hpp"

#include <cstdlib>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <strings.h>

#include "twinpipe/backends/gl/egl_context.hpp"

namespace twinpipe::gl {
namespace {

/// Mesa ignores this variable, with a warning, for a device that the program names. So the choice of device honours it.
bool software_is_forced() {
  const char* value = std::getenv("LIBGL_ALWAYS_SOFTWARE");
  return value != nullptr && std::ranges::any_of(std::array{"1", "true", "y", "yes"},
                                                 [&](const char* yes) { return strcasecmp(value, yes) == 0; });
}

/// Those that claim to be hardware come first.
std::vector<EGLDeviceEXT> list_devices(const EglLibrary& egl) {
  if (!egl.has_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) return {};
  EGLint count = 0;
  if (egl.query_devices(0, nullptr, &count) == EGL_FALSE || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  egl.query_devices(count, devices.data(), &count);
  devices.resize(count);

  const auto is_software = [&](EGLDeviceEXT device) {
    return egl.device_has_extension(device, "EGL_MESA_device_software");
  };
  std::vector<EGLDeviceEXT> ordered;
  if (!software_is_forced()) std::ranges::remove_copy_if(devices, std::back_inserter(ordered), is_software);
  std::ranges::copy_if(devices, std::back_inserter(ordered), is_software);
  return ordered;
}

bool is_hardware(const std::unique_ptr<Context>& context) { return context->driver().hardware; }

void try_to_start(StartedDrivers& started, std::string_view name, EGLenum platform, void* native_display) {
  try {
    std::unique_ptr<Context> context = EglContext::start(platform, native_display);
    auto& contexts = started.contexts;
    const auto place = is_hardware(context) ? std::ranges::find_if_not(contexts, is_hardware) : contexts.end();
    contexts.insert(place, std::move(context));
  } catch (const Error& error) {
    started.failures.push_back(fmt::format("{}: {}", name, error.what()));
  }
}

StartedDrivers start_drivers(const EglLibrary& egl, std::size_t last_needed) {
  StartedDrivers started;
  const std::vector<EGLDeviceEXT> devices = list_devices(egl);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    try_to_start(started, fmt::format("EGL device {}", i), EGL_PLATFORM_DEVICE_EXT, devices[i]);
    if (std::cmp_greater(std::ranges::count_if(started.contexts, is_hardware), last_needed)) break;
  }
  if (started.contexts.empty() && egl.has_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    try_to_start(started, "EGL's surfaceless platform", EGL_PLATFORM_SURFACELESS_MESA, nullptr);
  }
  if (started.contexts.empty() && started.failures.empty()) {
    started.failures.emplace_back("libEGL found no vendor library that works without a display");
  }
  return started;
}

}  // namespace

StartedDrivers start_egl_drivers(std::size_t last_needed) {
  const StandardFloatMode float_mode;  // The driver's threads inherit it.
  try {
    return start_drivers(EglLibrary::instance(), last_needed);
  } catch (const NoDriverError& error) {
    return {.failures = {error.what()}};
  }
}

}  // namespace twinpipe::gl
