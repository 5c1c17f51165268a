#include "twinpipe/backends/gl/transfers.hpp"

#include <fmt/format.h>

namespace twinpipe::gl {
namespace {

/// No draw reads this binding point, so using it disturbs no cached state.
constexpr GLenum edit_binding = GL_COPY_WRITE_BUFFER;

/// GL leaves new storage undefined, and 3.3 has no call that clears it. Zeros go up in pieces of at most this size.
constexpr std::size_t zero_piece_bytes = std::size_t{1} << 20;

/// How texels lie in client memory. For colour that is also how drivers store them, so a transfer is a plain copy.
struct ClientFormat {
  GLenum components;
  GLenum type;
};

ClientFormat client_format(Format format) {
  return describe(format).is_depth ? ClientFormat{GL_DEPTH_COMPONENT, GL_FLOAT}
                                   : ClientFormat{GL_RGBA, GL_UNSIGNED_BYTE};
}

void write_zeros(const Api& gl, Format format, int level, Size size) {
  const std::size_t row_bytes = client_texel_bytes * size.width;
  const int rows = std::min(size.height, static_cast<int>(zero_piece_bytes / row_bytes));
  const std::vector<std::byte> zeros(row_bytes * rows);
  for (int y = 0; y < size.height; y += rows) {
    write_texture(gl, format, level, {0, y, size.width, std::min(rows, size.height - y)}, zeros.data());
  }
}

void flip_rows(std::span<std::byte> pixels, Size size) {
  const std::size_t row_bytes = client_texel_bytes * size.width;
  const auto row = [&](int y) { return pixels.subspan(row_bytes * y, row_bytes); };
  for (int y = 0; y < size.height / 2; ++y) std::ranges::swap_ranges(row(y), row(size.height - 1 - y));
}

}  // namespace

void allocate_buffer(const Api& gl, GLuint buffer, const BufferDesc& desc) {
  gl.BindBuffer(edit_binding, buffer);
  gl.BufferData(edit_binding, static_cast<GLsizeiptr>(desc.size), nullptr, describe(desc.usage).gl);
  check_errors(gl, fmt::format("making a buffer of {} bytes", desc.size));

  const std::vector<std::byte> zeros(std::min(desc.size, zero_piece_bytes));
  for (std::size_t offset = 0; offset < desc.size; offset += zeros.size()) {
    const std::size_t size = std::min(zeros.size(), desc.size - offset);
    gl.BufferSubData(edit_binding, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(size), zeros.data());
  }
}

void write_buffer(const Api& gl, GLuint buffer, const BufferDesc& desc, std::size_t offset,
                  std::span<const std::byte> bytes) {
  const auto size = static_cast<GLsizeiptr>(bytes.size());
  gl.BindBuffer(edit_binding, buffer);
  if (desc.usage == BufferUsage::stream_draw && bytes.size() == desc.size) {
    // Orphaning: earlier draws keep the old storage, so the driver need not wait for them.
    gl.BufferData(edit_binding, size, bytes.data(), describe(desc.usage).gl);
  } else {
    gl.BufferSubData(edit_binding, static_cast<GLintptr>(offset), size, bytes.data());
  }
}

void allocate_texture(const Api& gl, const TextureDesc& desc) {
  const ClientFormat client = client_format(desc.format);
  // Set first, since the driver sizes the storage by it.
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, desc.levels() - 1);
  for (int level = 0; level < desc.levels(); ++level) {
    const Size size = level_size(desc.size, level);
    gl.TexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(describe(desc.format).gl), size.width, size.height, 0,
                  client.components, client.type, nullptr);
  }
  check_errors(gl, fmt::format("making a {}x{} {} texture", desc.size.width, desc.size.height, name_of(desc.format)));
  for (int level = 0; level < desc.levels(); ++level) write_zeros(gl, desc.format, level, level_size(desc.size, level));
}

void write_texture(const Api& gl, Format format, int level, const Rect& region, const std::byte* texels) {
  const ClientFormat client = client_format(format);
  gl.TexSubImage2D(GL_TEXTURE_2D, level, region.x, region.y, region.width, region.height, client.components,
                   client.type, texels);
}

void read_pixels(const Api& gl, const ReadPixels& read) {
  const TextureDesc& desc = read.texture.desc();
  const ClientFormat client = client_format(desc.format);
  const bool top_first = read.order == RowOrder::top_first;
  const bool driver_flips = gl.MESA_pack_invert != 0;
  if (driver_flips) gl.PixelStorei(GL_PACK_INVERT_MESA, top_first ? GL_TRUE : GL_FALSE);
  gl.ReadPixels(0, 0, desc.size.width, desc.size.height, client.components, client.type, read.destination.data());
  if (top_first && !driver_flips) flip_rows(read.destination, desc.size);
}

}  // namespace twinpipe::gl
