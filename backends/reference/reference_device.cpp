#include "twinpipe/backends/reference/reference_device.hpp"

#include "twinpipe/backends/reference/reference_pipeline.hpp"
#include "twinpipe/pipeline/ir/interpreter.hpp"

namespace twinpipe {
namespace {

void interpret_vertices(const ShaderInputs& inputs, VertexBatch& batch) {
  const ProgramStore& program = ProgramStore::of(inputs);
  program.run(program.glsl->vertex, ir::interpret<Single>, inputs, &batch, batch.count);
}

void interpret_fragments(const ShaderInputs& inputs, FragmentBatch& batch) {
  const ProgramStore& program = ProgramStore::of(inputs);
  program.run(program.glsl->fragment, ir::interpret<Quad>, inputs, &batch, batch.count);
}

/// Carries out each command as it arrives.
class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(Observer* observer) : observer_(observer) {}

  DeviceInfo info() const override { return {.backend = "reference", .renderer = "Twinpipe reference", .threads = 1}; }

  std::shared_ptr<Resource<BufferDesc>> create(const BufferDesc& desc) override {
    return std::make_shared<ReferenceBuffer>(desc);
  }
  std::shared_ptr<Resource<TextureDesc>> create(const TextureDesc& desc) override {
    return std::make_shared<HostTexture>(desc);
  }
  std::shared_ptr<Resource<ProgramDesc>> create(const ProgramDesc& desc) override {
    auto program = std::make_shared<ReferenceProgram>(desc);
    program->store->use(desc.compiled_glsl ? ShaderCode{interpret_vertices, interpret_fragments} : desc.scalar);
    return program;
  }

  void execute(const Clear& clear) override { run_clear(clear); }
  void execute(const Draw& draw) override { run_draw(draw, draws_++, scratch_, observer_); }
  void execute(const UpdateBuffer& update) override { update.buffer.as<ReferenceBuffer>().store->update(update); }
  void execute(const UpdateTexture& update) override { texels_of(update.texture)->update(update); }
  void execute(const ReadPixels& read) override {
    texels_of(read.texture)->read(read, whole(read.texture.desc().size));
  }

  std::shared_ptr<FenceState> fence() override { return std::make_shared<FenceState>(); }

 private:
  Observer* observer_;
  std::size_t draws_ = 0;
  ShaderScratch scratch_{};
};

}  // namespace

Device reference_device(Observer* observer) { return Device(std::make_shared<ReferenceBackend>(observer)); }

}  // namespace twinpipe
