#pragma once

#include "twinpipe/backends/gl/context.hpp"

/// Moves bytes between client memory and the driver's buffers and textures.
namespace twinpipe::gl {

/// Gives the buffer its storage, full of zeros. Throws if the driver has no memory for it.
void allocate_buffer(const Api& gl, GLuint buffer, const BufferDesc& desc);
void write_buffer(const Api& gl, GLuint buffer, const BufferDesc& desc, std::size_t offset,
                  std::span<const std::byte> bytes);

/// These two act on the texture bound to GL_TEXTURE_2D. Allocating is as for a buffer.
void allocate_texture(const Api& gl, const TextureDesc& desc);
void write_texture(const Api& gl, Format format, int level, const Rect& region, const std::byte* texels);

/// Reads from the bound framebuffer, which the texture must be attached to.
void read_pixels(const Api& gl, const ReadPixels& read);

}  // namespace twinpipe::gl
