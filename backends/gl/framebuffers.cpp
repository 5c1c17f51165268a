#include "twinpipe/backends/gl/framebuffers.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {

void Framebuffers::bind(Attachments attachments) {
  if (!bound_.change_to(attachments)) return;
  if (const auto found = framebuffers_.find(attachments); found != framebuffers_.end()) {
    gl_.BindFramebuffer(GL_FRAMEBUFFER, found->second);
  } else {
    create(attachments);
  }
}

void Framebuffers::bind_for_presenting(Attachments attachments) {
  bind(attachments);
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  bound_ = {};
}

void Framebuffers::forget_texture(GLuint texture) {
  std::erase_if(framebuffers_, [&](const auto& entry) {
    const auto& [attachments, framebuffer] = entry;
    if (attachments.color != texture && attachments.depth != texture) return false;
    gl_.DeleteFramebuffers(1, &framebuffer);
    bound_ = {};
    return true;
  });
}

void Framebuffers::create(Attachments attachments) {
  GLuint framebuffer = 0;
  gl_.GenFramebuffers(1, &framebuffer);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, attachments.color, 0);
  gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, attachments.depth, 0);
  if (attachments.color == 0) {
    // In GL 3.3 a framebuffer is incomplete if these name an attachment that it lacks.
    gl_.DrawBuffer(GL_NONE);
    gl_.ReadBuffer(GL_NONE);
  }
  if (const GLenum status = gl_.CheckFramebufferStatus(GL_FRAMEBUFFER); status != GL_FRAMEBUFFER_COMPLETE) {
    gl_.DeleteFramebuffers(1, &framebuffer);
    bound_ = {};
    throw UnsupportedError(fmt::format("the driver cannot render to this target (framebuffer status {:#06x})", status));
  }
  framebuffers_.emplace(attachments, framebuffer);
}

}  // namespace twinpipe::gl
