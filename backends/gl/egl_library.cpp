#include "twinpipe/backends/gl/egl_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "twinpipe/pipeline/state/errors.hpp"

namespace twinpipe::gl {
namespace {

/// `list` holds names between spaces, and is null if its query failed.
bool lists(const char* list, std::string_view name) {
  return list != nullptr && fmt::format(" {} ", list).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace

EglLibrary::EglLibrary() {
  void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw NoDriverError(dlerror());

  const auto find_core = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw NoDriverError(dlerror());
  };
  find_core(get_proc_address, "eglGetProcAddress");
  find_core(get_error, "eglGetError");
  find_core(query_string, "eglQueryString");
  find_core(initialize, "eglInitialize");
  find_core(query_api, "eglQueryAPI");
  find_core(bind_api, "eglBindAPI");
  find_core(choose_config, "eglChooseConfig");
  find_core(create_context, "eglCreateContext");
  find_core(destroy_context, "eglDestroyContext");
  find_core(make_current, "eglMakeCurrent");
  find_core(get_current_context, "eglGetCurrentContext");
  find_core(get_current_display, "eglGetCurrentDisplay");
  find_core(get_current_surface, "eglGetCurrentSurface");

  const auto find_extension = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(get_proc_address(name));
  };
  find_extension(get_platform_display, "eglGetPlatformDisplayEXT");
  find_extension(query_devices, "eglQueryDevicesEXT");
  find_extension(query_device_string, "eglQueryDeviceStringEXT");
}

const EglLibrary& EglLibrary::instance() {
  static const EglLibrary library;
  return library;
}

bool EglLibrary::has_extension(EGLDisplay display, std::string_view name) const {
  return lists(query_string(display, EGL_EXTENSIONS), name);
}

bool EglLibrary::device_has_extension(EGLDeviceEXT device, std::string_view name) const {
  return lists(query_device_string(device, EGL_EXTENSIONS), name);
}

}  // namespace twinpipe::gl
