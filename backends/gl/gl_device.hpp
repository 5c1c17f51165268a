#pragma once

#include "twinpipe/pipeline/device/device.hpp"

namespace twinpipe {

struct GlDriver {
  std::string renderer{};  ///< GL_RENDERER, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
  std::string version{};   ///< GL_VERSION, such as "4.5 (Core Profile) Mesa 22.3.6".
  bool hardware = false;

  bool operator==(const GlDriver&) const = default;
};

struct GlOptions {
  std::size_t driver = 0;  ///< An index into list_gl_drivers().
};

/// The drivers that give an OpenGL 3.3 core context with no display, hardware first. Empty if there is none. Each is
/// started to learn its name.
std::vector<GlDriver> list_gl_drivers();

/// The pipeline on a real driver, with no display. It runs each program's GLSL twin. Throws NoDriverError, which says
/// what was tried and what to install.
Device gl_device(const GlOptions& options = {});

}  // namespace twinpipe
