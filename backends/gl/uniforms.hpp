#pragma once

#include "twinpipe/backends/gl/reflection.hpp"

namespace twinpipe::gl {

/// Sets one program's uniforms, with GL calls only for those that change.
class Uniforms {
 public:
  explicit Uniforms(std::vector<UniformLocation> locations) : locations_(std::move(locations)) {}

  /// The program must be in use. `bytes` are laid out as its interface says.
  void set(const Api& gl, const std::vector<std::byte>& bytes);

 private:
  std::vector<UniformLocation> locations_;
  std::vector<std::byte> sent_;  ///< Empty before the first draw.
};

}  // namespace twinpipe::gl
