#include "twinpipe/pipeline/glsl/translator/traced_values.hpp"

namespace twinpipe::glsl {
namespace {

/// A call of the sampler, before its texture unit is known.
struct Lookup {
  TextureCall call{};
  std::vector<std::pair<std::size_t, Real>> arguments;  ///< By their byte offset in TextureLookup.

  Components emit(ir::Builder& builder, ir::Value unit, ir::Value mask) const {
    ir::Value last = builder.constant(0);
    for (const auto& [offset, argument] : arguments)
      last = builder.emit_with(static_cast<std::uint32_t>(offset / 4), ir::Op::argument, argument.value, last);
    const ir::Value lookup = builder.emit_with(std::bit_cast<std::uint32_t>(call), ir::Op::lookup, mask, last, unit);
    Components color;
    for (std::uint32_t i = 0; i < 4; ++i) color.push_back(builder.emit_with(i, ir::Op::result, lookup));
    return color;
  }
};

}  // namespace

std::optional<Components> Translator::look_up_texture(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  if (op == spv::OpImageGather) refuse_feature("textureGather");
  if (op == spv::OpImageQueryLod) refuse_feature("textureQueryLod");
  if (op == spv::OpImageQueryLevels) refuse_feature("textureQueryLevels");
  const bool is_projective = op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjExplicitLod;
  const bool is_size = op == spv::OpImageQuerySizeLod, takes_integers = is_size || op == spv::OpImageFetch;
  if (!is_projective && !takes_integers && op != spv::OpImageSampleImplicitLod && op != spv::OpImageSampleExplicitLod)
    return std::nullopt;

  std::span operands = instruction.operands.subspan(1);
  const auto next = [&]() -> const Components& { return value(std::exchange(operands, operands.subspan(1))[0]); };
  Lookup lookup;
  const auto pass = [&](std::size_t row, ir::Value argument) {
    lookup.arguments.emplace_back(row, takes_integers ? to_float(Signed::of(argument)) : Real::of(argument));
  };
  const auto pass_pair = [&](std::size_t s_row, std::size_t t_row, const Components& pair) {
    pass(s_row, pair[0]);
    pass(t_row, pair[1]);
  };
  const auto pass_lod = [&](TextureFunction function) {
    lookup.call.function = function;
    pass(offsetof(TextureLookup, lod), next()[0]);
  };

  if (is_size) {
    pass_lod(TextureFunction::size);
  } else {
    // glslang moves the divisor to the third component.
    const Components& point = next();
    pass_pair(offsetof(TextureLookup, s), offsetof(TextureLookup, t),
              is_projective ? each<Real, 2>({point, {point[2]}}, std::divides()) : point);
  }
  const std::uint32_t options = operands.empty() ? 0 : std::exchange(operands, operands.subspan(1))[0];
  if ((options & spv::ImageOperandsBiasMask) != 0) pass_lod(TextureFunction::sample_biased);
  if ((options & spv::ImageOperandsLodMask) != 0)
    pass_lod(takes_integers ? TextureFunction::fetch : TextureFunction::sample_lod);
  if ((options & spv::ImageOperandsGradMask) != 0) {
    lookup.call.function = TextureFunction::sample_gradients;
    pass_pair(offsetof(TextureLookup, ds_dx), offsetof(TextureLookup, dt_dx), next());
    pass_pair(offsetof(TextureLookup, ds_dy), offsetof(TextureLookup, dt_dy), next());
  }
  if ((options & spv::ImageOperandsConstOffsetMask) != 0) {
    const Components& offset = next();
    lookup.call.offset_s = static_cast<std::int8_t>(builder_.constant_of(offset[0]).value_or(0));
    lookup.call.offset_t = static_cast<std::int8_t>(builder_.constant_of(offset[1]).value_or(0));
  }
  if (!operands.empty()) refuse_feature("a texel offset that is not a constant, or a clamp of the level of detail,");

  // Where an index picks the sampler, each that it may pick is read.
  const auto unit = Unsigned::of(value(instruction.operands[0])[0]);
  Components color(4, builder_.constant(0));
  for (const std::uint32_t candidate : builder_.possible_constants(unit.value)) {
    const Components read = lookup.emit(builder_, builder_.constant(candidate), path_.mask);
    color = each<Real, 2>({read, color}, [&](Real mine, Real other) { return select(unit == candidate, mine, other); });
  }
  return is_size ? each<Real, 1>({{color[0], color[1]}}, to_int<Real>) : color;
}

}  // namespace twinpipe::glsl
