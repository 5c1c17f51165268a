#include "twinpipe/backends/gl/gl_backend.hpp"

#include <fmt/format.h>

#include "twinpipe/backends/gl/glsl_linker.hpp"
#include "twinpipe/backends/gl/objects.hpp"
#include "twinpipe/backends/gl/transfers.hpp"

namespace twinpipe::gl {
namespace {

/// Copying more than this into the queue would cost about as much as making the context current.
constexpr std::size_t max_queued_update_bytes = 16384;

void check_size(std::string_view what, Size size, Size limit, std::string_view limit_name) {
  if (size.width <= limit.width && size.height <= limit.height) return;
  throw UnsupportedError(fmt::format("a {} of {}x{} is past the driver's limit of {}x{} ({})", what, size.width,
                                     size.height, limit.width, limit.height, limit_name));
}

Attachments attachments_of(const Target& target) { return {gl_name(target.color), gl_name(target.depth)}; }

AttributeSource source_of(const VertexAttribute& attribute, std::span<const Buffer> buffers) {
  if (attribute.constant) return {attribute};
  const Buffer& buffer = buffers[attribute.buffer];
  // Every index reads zeros, and a driver need not survive an array that starts outside its buffer.
  if (attribute.vertices_in(buffer.desc().size) == 0) {
    return {constant_attribute(0, 0, 0, attribute.components == 4 ? 0 : 1)};
  }
  return {attribute, gl_name(buffer)};
}

void record(const Draw& draw, RecordedDraw& recorded) {
  recorded.attachments = attachments_of(draw.target);
  recorded.program = gl_name(draw.program);
  recorded.state = draw.state;
  recorded.viewport = draw.viewport;
  recorded.scissor = scissor_within(draw.target, draw.scissor);

  recorded.attributes.clear();
  const std::vector<AttributeInfo>& variables = draw.program.desc().interface.attributes;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const auto location = static_cast<std::size_t>(variables[i].location);
    if (location >= recorded.attributes.size()) recorded.attributes.resize(location + 1, {constant_attribute()});
    recorded.attributes[location] = source_of(draw.attributes[i], draw.vertex_buffers);
  }
  recorded.index_buffer = gl_name(draw.indices.buffer);
  recorded.index_type = draw.indices.type;
  recorded.first = static_cast<GLint>(draw.first);
  recorded.count = static_cast<GLsizei>(draw.count);

  recorded.uniform_bytes.assign(draw.uniforms.begin(), draw.uniforms.end());
  recorded.textures.clear();
  for (const TextureBinding& binding : draw.textures) {
    recorded.textures.push_back({gl_name(binding.texture), binding.sampler});
  }
}

}  // namespace

GlBackend::GlBackend(std::unique_ptr<Context> context) : queue_(std::move(context)) {
  queue_.run([&](Renderer& renderer) {
    GLint texture = 0;
    std::array<GLint, 2> viewport{};
    renderer.gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    renderer.gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    max_texture_size_ = {texture, texture};
    max_viewport_size_ = {viewport[0], viewport[1]};
  });
}

DeviceInfo GlBackend::info() const {
  const GlDriver& driver = queue_.context().driver();
  return {.backend = "gl",
          .renderer = fmt::format("{}, OpenGL {}", driver.renderer, driver.version),
          .hardware = driver.hardware};
}

// Each object is made outside `run`, because its destructor calls `run` if the work throws.

std::shared_ptr<Resource<BufferDesc>> GlBackend::create(const BufferDesc& desc) {
  auto buffer = std::make_shared<BufferObject>(desc, queue_);
  queue_.run([&](Renderer& renderer) {
    renderer.gl.GenBuffers(1, &buffer->name);
    allocate_buffer(renderer.gl, buffer->name, desc);
  });
  return buffer;
}

std::shared_ptr<Resource<TextureDesc>> GlBackend::create(const TextureDesc& desc) {
  check_size("texture", desc.size, max_texture_size_, "GL_MAX_TEXTURE_SIZE");
  auto texture = std::make_shared<TextureObject>(desc, queue_);
  queue_.run([&](Renderer& renderer) {
    renderer.gl.GenTextures(1, &texture->name);
    renderer.texture_units.edit(texture->name);
    allocate_texture(renderer.gl, desc);
  });
  return texture;
}

std::shared_ptr<Resource<ProgramDesc>> GlBackend::create(const ProgramDesc& desc) {
  auto program = std::make_shared<ProgramObject>(desc, queue_);
  queue_.run([&](Renderer& renderer) {
    program->name = renderer.gl.CreateProgram();
    link_glsl(renderer.gl, program->name, desc);
    renderer.add_program(program->name, desc);
  });
  return program;
}

void GlBackend::execute(const Clear& clear) {
  queue_.run([&](Renderer& renderer) { renderer.clear(attachments_of(clear.target), clear); });
}

void GlBackend::execute(const Draw& draw) {
  // A draw that the driver cannot do must fail now, not when the queue runs.
  check_size("viewport", draw.viewport.size(), max_viewport_size_, "GL_MAX_VIEWPORT_DIMS");
  queue_.renderer().fixed_function.check_support(draw.state);
  if (const Attachments attachments = attachments_of(draw.target); !queue_.renderer().framebuffers.has(attachments)) {
    queue_.run([&](Renderer& renderer) { renderer.framebuffers.bind(attachments); });
  }
  queue_.push<RecordedDraw>([&](RecordedDraw& recorded) { record(draw, recorded); });
}

void GlBackend::execute(const UpdateBuffer& update) {
  const GLuint buffer = gl_name(update.buffer);
  const BufferDesc& desc = update.buffer.desc();
  if (update.bytes.size() > max_queued_update_bytes) {
    queue_.run([&](Renderer& renderer) { write_buffer(renderer.gl, buffer, desc, update.offset, update.bytes); });
    return;
  }
  queue_.push<RecordedUpdate>([&](RecordedUpdate& recorded) {
    recorded.buffer = buffer;
    recorded.desc = desc;
    recorded.offset = update.offset;
    recorded.bytes.assign(update.bytes.begin(), update.bytes.end());
  });
}

void GlBackend::execute(const UpdateTexture& update) {
  queue_.run([&](Renderer& renderer) {
    renderer.texture_units.edit(gl_name(update.texture));
    write_texture(renderer.gl, update.texture.desc().format, update.level, update.region, update.texels.data());
  });
}

void GlBackend::execute(const ReadPixels& read) {
  const GLuint texture = gl_name(read.texture);
  const bool is_depth = describe(read.texture.desc().format).is_depth;
  queue_.run([&](Renderer& renderer) {
    renderer.framebuffers.bind(is_depth ? Attachments{.depth = texture} : Attachments{.color = texture});
    read_pixels(renderer.gl, read);
    check_errors(renderer.gl, "rendering or reading pixels");
  });
}

std::shared_ptr<FenceState> GlBackend::fence() { return std::make_shared<SyncObject>(queue_); }

void GlBackend::present(const Texture& texture, Size window_size, const std::function<void()>& swap) {
  queue_.run([&](Renderer& renderer) {
    renderer.copy_to_window(gl_name(texture), texture.desc().size, window_size);
    check_errors(renderer.gl, "rendering or presenting a frame");
    swap();
  });
}

}  // namespace twinpipe::gl
