#pragma once

#include <string_view>

#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace twinpipe::gl {

/// The entry points of libEGL. It is opened at run time, so that a program starts on a machine without it.
class EglLibrary {
 public:
  /// Throws NoDriverError if the library is missing. It stays loaded until the process ends.
  static const EglLibrary& instance();

  /// With EGL_NO_DISPLAY, asks for a client extension.
  bool has_extension(EGLDisplay display, std::string_view name) const;
  bool device_has_extension(EGLDeviceEXT device, std::string_view name) const;

  PFNEGLGETPROCADDRESSPROC get_proc_address = nullptr;
  PFNEGLGETERRORPROC get_error = nullptr;
  PFNEGLQUERYSTRINGPROC query_string = nullptr;
  PFNEGLINITIALIZEPROC initialize = nullptr;
  PFNEGLQUERYAPIPROC query_api = nullptr;
  PFNEGLBINDAPIPROC bind_api = nullptr;
  PFNEGLCHOOSECONFIGPROC choose_config = nullptr;
  PFNEGLCREATECONTEXTPROC create_context = nullptr;
  PFNEGLDESTROYCONTEXTPROC destroy_context = nullptr;
  PFNEGLMAKECURRENTPROC make_current = nullptr;
  PFNEGLGETCURRENTCONTEXTPROC get_current_context = nullptr;
  PFNEGLGETCURRENTDISPLAYPROC get_current_display = nullptr;
  PFNEGLGETCURRENTSURFACEPROC get_current_surface = nullptr;

  /// These may be called only if their client extension is there.
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_platform_display = nullptr;
  PFNEGLQUERYDEVICESEXTPROC query_devices = nullptr;
  PFNEGLQUERYDEVICESTRINGEXTPROC query_device_string = nullptr;

 private:
  EglLibrary();
};

}  // namespace twinpipe::gl
