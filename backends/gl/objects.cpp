#include "twinpipe/backends/gl/objects.hpp"

namespace twinpipe::gl {

SyncObject::SyncObject(CommandQueue& queue) : queue_(queue) {
  queue_.run([&](Renderer& renderer) {
    check_errors(renderer.gl, "running the commands before a fence");
    sync_ = renderer.gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    renderer.gl.Flush();
  });
}

SyncObject::~SyncObject() {
  queue_.run_deletion([&](Renderer& renderer) { renderer.gl.DeleteSync(sync_); });
}

void SyncObject::wait() {
  constexpr GLuint64 one_second = 1'000'000'000;
  while (!wait_for(one_second)) {
  }
}

bool SyncObject::wait_for(GLuint64 nanoseconds) {
  return queue_.run([&](Renderer& renderer) {
    const GLenum result = renderer.gl.ClientWaitSync(sync_, 0, nanoseconds);
    if (result == GL_WAIT_FAILED) check_errors(renderer.gl, "waiting for a fence");
    return result != GL_TIMEOUT_EXPIRED;
  });
}

}  // namespace twinpipe::gl
