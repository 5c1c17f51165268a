#pragma once

#include "twinpipe/backends/gl/context.hpp"
#include "twinpipe/backends/gl/egl_library.hpp"

namespace twinpipe::gl {

/// A context with no surface, on an EGL display that needs no window system.
class EglContext final : public Context {
 public:
  /// The arguments are those of eglGetPlatformDisplay. Throws NoDriverError.
  static std::unique_ptr<Context> start(EGLenum platform, void* native_display);

  ~EglContext() override { egl_.destroy_context(own_.display, own_.context); }

 private:
  /// What a thread has current.
  struct Binding {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLSurface draw = EGL_NO_SURFACE;
    EGLSurface read = EGL_NO_SURFACE;
    EGLContext context = EGL_NO_CONTEXT;
  };

  explicit EglContext(EGLDisplay display);

  bool bind(const Binding& binding) const;
  bool make_current() noexcept override;
  void release() noexcept override;

  const EglLibrary& egl_ = EglLibrary::instance();
  Binding own_;
  Binding callers_;
};

}  // namespace twinpipe::gl
