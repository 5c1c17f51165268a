#pragma once

#include "twinpipe/pipeline/device/commands.hpp"
#include "twinpipe/pipeline/state/errors.hpp"
#include "twinpipe/pipeline/state/image.hpp"

/// The rules of the interface, checked once for all backends. Each function throws a ValidationError, or returns.
namespace twinpipe {

void validate(const BufferDesc& desc);
void validate(const TextureDesc& desc);
void validate(const TargetDesc& desc);
void validate(const ProgramDesc& desc);
void validate(const UniformInfo& uniform, std::size_t uniform_bytes);
void validate(const RenderState& state);
void validate(const VertexAttribute& attribute, std::string_view name);
void validate(const Image& image);

// `backend` is the one that the handles must belong to.
void validate(const Program& program, const Backend& backend);
void validate(const Texture& texture, std::string_view field, const Backend& backend);
void validate(const Clear& clear, const Backend& backend);
void validate(const Draw& draw, const Backend& backend);
void validate(const UpdateBuffer& update, const Backend& backend);
void validate(const UpdateTexture& update, const Backend& backend);
void validate(const ReadPixels& read, const Backend& backend);

/// How many indices the draw's index buffer holds or, without one, how many vertices all its arrays hold. It is empty
/// if the draw reads no buffer. Buffers that are missing, and attributes that are invalid, are passed over.
std::optional<std::size_t> available_elements(const Draw& draw);

/// Why a valid draw cannot sample one of its textures, if it cannot.
std::optional<Warning> sampling_problem(const Draw& draw, std::size_t unit);

}  // namespace twinpipe
