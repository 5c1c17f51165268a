#pragma once

#include "twinpipe/backends/cpu/jit/llvm/values.hpp"

namespace twinpipe::cpu::jit {

/// One part of an arithmetic instruction. Each is the LLVM instruction with the bits that ir::evaluate gives; nothing
/// is marked as fast or as free of overflow, so LLVM may not change them.
inline llvm::Value* emit_arithmetic(const ir::Instruction& instruction, int part, Values& values,
                                    llvm::IRBuilder<>& b) {
  using ir::Op;
  using As = Values::As;
  // Fetching an operand can add instructions, so it is done first, in a fixed order.
  As as = As::integer;
  if (instruction.op <= Op::equal || instruction.op == Op::truncate) as = As::real;
  if (instruction.op >= Op::both && instruction.op <= Op::invert) as = As::truth;
  if (instruction.op == Op::select)
    as = values.natural(instruction.operands[values.is_scalar(instruction.operands[1]) ? 2 : 1]);
  std::array<llvm::Value*, 3> operands{};
  for (std::size_t i = 0; i < 3 && instruction.operands[i] != ir::no_value; ++i) {
    operands[i] = values.get(instruction.operands[i], part, instruction.op == Op::select && i == 0 ? As::truth : as);
  }
  const auto [x, y, z] = operands;

  switch (instruction.op) {
    case Op::add: return b.CreateFAdd(x, y);
    case Op::subtract: return b.CreateFSub(x, y);
    case Op::multiply: return b.CreateFMul(x, y);
    case Op::divide: return b.CreateFDiv(x, y);
    case Op::negate: return b.CreateFNeg(x);
    case Op::fma: return b.CreateIntrinsic(llvm::Intrinsic::fma, {x->getType()}, {x, y, z});
    case Op::min: return b.CreateSelect(b.CreateFCmpOLT(x, y), x, y);
    case Op::max: return b.CreateSelect(b.CreateFCmpOGT(x, y), x, y);
    case Op::sqrt: return b.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x);
    case Op::abs: return b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    case Op::floor: return b.CreateUnaryIntrinsic(llvm::Intrinsic::floor, x);
    case Op::round_even: return b.CreateUnaryIntrinsic(llvm::Intrinsic::roundeven, x);
    case Op::less: return b.CreateFCmpOLT(x, y);
    case Op::less_equal: return b.CreateFCmpOLE(x, y);
    case Op::equal: return b.CreateFCmpOEQ(x, y);
    case Op::int_add: return b.CreateAdd(x, y);
    case Op::int_subtract: return b.CreateSub(x, y);
    case Op::int_multiply: return b.CreateMul(x, y);
    case Op::int_divide: return b.CreateSDiv(x, y);
    case Op::uint_divide: return b.CreateUDiv(x, y);
    case Op::both:
    case Op::bit_and: return b.CreateAnd(x, y);
    case Op::either:
    case Op::bit_or: return b.CreateOr(x, y);
    case Op::bit_xor: return b.CreateXor(x, y);
    case Op::invert: return b.CreateNot(x);
    case Op::shift_left: return b.CreateShl(x, y);
    case Op::int_shift_right: return b.CreateAShr(x, y);
    case Op::uint_shift_right: return b.CreateLShr(x, y);
    case Op::int_less: return b.CreateICmpSLT(x, y);
    case Op::uint_less: return b.CreateICmpULT(x, y);
    case Op::int_equal: return b.CreateICmpEQ(x, y);
    case Op::select: return b.CreateSelect(x, y, z);
    case Op::truncate: return b.CreateFPToSI(x, values.type(As::integer, part));
    case Op::from_int: return b.CreateSIToFP(x, values.type(As::real, part));
    default: return b.CreateUIToFP(x, values.type(As::real, part));
  }
}

}  // namespace twinpipe::cpu::jit
