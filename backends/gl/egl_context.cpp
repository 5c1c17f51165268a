#include "twinpipe/backends/gl/egl_context.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {
namespace {

EGLConfig choose_config(const EglLibrary& egl, EGLDisplay display) {
  // The surface type is a mask, which by default asks for windows.
  constexpr std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, 0, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  egl.choose_config(display, wanted.data(), &config, 1, &count);
  if (count == 0) throw NoDriverError("it has no desktop OpenGL");
  return config;
}

/// A driver answers a request for 3.3 core with its newest core version.
std::vector<EGLint> context_attributes(const EglLibrary& egl, EGLDisplay display, bool robust) {
  std::vector<EGLint> attributes;
  const auto add = [&](EGLint name, EGLint value) {
    attributes.push_back(name);
    attributes.push_back(value);
  };
  add(EGL_CONTEXT_MAJOR_VERSION_KHR, 3);
  add(EGL_CONTEXT_MINOR_VERSION_KHR, 3);
  add(EGL_CONTEXT_OPENGL_PROFILE_MASK_KHR, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT_KHR);
  if (robust) add(EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR);
  // Otherwise each release flushes, and a tiling driver loads and stores the target several times a frame.
  if (egl.has_extension(display, "EGL_KHR_context_flush_control")) {
    add(EGL_CONTEXT_RELEASE_BEHAVIOR_KHR, EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR);
  }
  attributes.push_back(EGL_NONE);
  return attributes;
}

EGLContext create_context(const EglLibrary& egl, EGLDisplay display) {
  EGLConfig config = choose_config(egl, display);
  const auto create = [&](bool robust) {
    return egl.create_context(display, config, EGL_NO_CONTEXT, context_attributes(egl, display, robust).data());
  };
  const EGLenum callers_api = egl.query_api();
  egl.bind_api(EGL_OPENGL_API);
  // EGL_KHR_create_context has no query for robust access: a driver that lacks it refuses the context.
  EGLContext context = create(true);
  if (context == EGL_NO_CONTEXT) context = create(false);
  egl.bind_api(callers_api);
  if (context == EGL_NO_CONTEXT) throw NoDriverError("it refused an OpenGL 3.3 core context");
  return context;
}

}  // namespace

std::unique_ptr<Context> EglContext::start(EGLenum platform, void* native_display) {
  const EglLibrary& egl = EglLibrary::instance();
  // All of the process gets the same display for these arguments, so it is never terminated.
  EGLDisplay display = egl.get_platform_display(platform, native_display, nullptr);
  if (egl.initialize(display, nullptr, nullptr) == EGL_FALSE) {
    throw NoDriverError(fmt::format("it cannot be initialised (EGL error {:#06x})", egl.get_error()));
  }
  if (!egl.has_extension(display, "EGL_KHR_surfaceless_context")) {
    throw NoDriverError("it lacks EGL_KHR_surfaceless_context");
  }
  std::unique_ptr<EglContext> context(new EglContext(display));
  context->load(egl.get_proc_address);
  return context;
}

EglContext::EglContext(EGLDisplay display) : own_{.display = display, .context = create_context(egl_, display)} {}

bool EglContext::bind(const Binding& binding) const {
  return egl_.make_current(binding.display, binding.draw, binding.read, binding.context) == EGL_TRUE;
}

bool EglContext::make_current() noexcept {
  callers_ = {.display = own_.display};
  if (EGLContext context = egl_.get_current_context(); context != EGL_NO_CONTEXT) {
    callers_ = {egl_.get_current_display(), egl_.get_current_surface(EGL_DRAW), egl_.get_current_surface(EGL_READ),
                context};
  }
  return bind(own_);
}

void EglContext::release() noexcept { bind(callers_); }

}  // namespace twinpipe::gl
