#pragma once

#include <compare>
#include <map>

#include "twinpipe/backends/gl/cached.hpp"
#include "twinpipe/backends/gl/context.hpp"

namespace twinpipe::gl {

/// Texture names; 0 for none.
struct Attachments {
  GLuint color = 0;
  GLuint depth = 0;

  auto operator<=>(const Attachments&) const = default;
};

/// A framebuffer object for each pair of attachments that has been drawn to or read.
class Framebuffers {
 public:
  explicit Framebuffers(const Api& gl) : gl_(gl) {}

  /// Makes no GL call.
  bool has(Attachments attachments) const { return framebuffers_.contains(attachments); }

  /// For drawing and reading. Throws UnsupportedError if the driver cannot render to these textures.
  void bind(Attachments attachments);

  /// Reads from the attachments and draws to the window.
  void bind_for_presenting(Attachments attachments);

  /// Deletes the framebuffers that would keep a deleted texture's memory alive.
  void forget_texture(GLuint texture);

 private:
  void create(Attachments attachments);

  const Api& gl_;
  std::map<Attachments, GLuint> framebuffers_;
  Cached<Attachments> bound_;
};

}  // namespace twinpipe::gl
