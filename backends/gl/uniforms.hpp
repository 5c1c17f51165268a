#pragma once

#include "twinpipe/backends/gl/reflection.hpp"

namespace twinpipe::gl {

/// Sets one program's uniforms, with GL calls only for those that change. Each block has a buffer of its own.
class Uniforms {
 public:
  Uniforms(const Api& gl, ActiveUniforms active);

  /// To be called when the program comes into use, since all programs share the binding points.
  void bind_blocks(const Api& gl) const;

  /// The program must be in use. `bytes` are laid out as its interface says.
  void set(const Api& gl, const std::vector<std::byte>& bytes);

  void delete_buffers(const Api& gl) const;

 private:
  struct Block {
    std::vector<BlockMember> members;
    std::vector<std::byte> contents;  ///< As the buffer holds them.
    GLuint buffer = 0;
  };

  bool has_changed(const UniformInfo& uniform, const std::vector<std::byte>& bytes) const;
  void update(const Api& gl, Block& block, const std::vector<std::byte>& bytes) const;

  std::vector<LooseUniform> loose_;
  std::vector<Block> blocks_;
  std::vector<std::byte> sent_;  ///< Empty before the first draw.
};

}  // namespace twinpipe::gl
