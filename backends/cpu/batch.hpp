#pragma once

#include "twinpipe/backends/cpu/geometry.hpp"

namespace twinpipe::cpu {

/// The clears and draws that wait to be drawn into one target, tile by tile. It flushes itself when the target changes
/// or when it has grown large, which never changes a byte.
class Batch {
 public:
  Batch(int threads, const Kernels& kernels) : workers_(threads, kernels) {}

  void add(const Clear& clear);
  void add(const Draw& draw);

  /// Runs the draws' geometry, so that their buffers may change.
  void release_buffers();

  void flush();

  /// Also flushes, if the texture is the batch's target.
  void read(const ReadPixels& read);

 private:
  void use_target(const Target& target);
  DrawJob& make_job(const Draw& draw);
  bool is_full() const;
  void render_tiles();
  void reset();

  template <class Work>
  void abandon_on_failure(Work work);

  Workers workers_;
  Geometry geometry_{workers_};
  Arena arena_;
  Holds holds_;
  Size size_;
  Attachment color_, depth_;
};

}  // namespace twinpipe::cpu
