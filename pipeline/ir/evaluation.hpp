#pragma once

#include "twinpipe/pipeline/ir/code.hpp"
#include "twinpipe/pipeline/lanes/primitives.hpp"

namespace twinpipe::ir {

/// A truth as the interpreter holds it.
template <class M>
auto word_of(const M& mask) {
  return select(mask, ~0U, 0U);
}

/// Stores the result of an arithmetic instruction. This is its meaning, for the interpreter and for folding constants.
template <class U>
void evaluate(Op op, const U& a, const U& b, const U& c, U& result) {
  const auto give = [&](const auto& value) { result = as_uint(value); };
  const auto real = [](const U& word) { return as_float(word); };
  switch (op) {
    case Op::add: return give(real(a) + real(b));
    case Op::subtract: return give(real(a) - real(b));
    case Op::multiply: return give(real(a) * real(b));
    case Op::divide: return give(real(a) / real(b));
    case Op::negate: return give(-real(a));
    case Op::fma: return give(fma(real(a), real(b), real(c)));
    case Op::min: return give(min(real(a), real(b)));
    case Op::max: return give(max(real(a), real(b)));
    case Op::sqrt: return give(sqrt(real(a)));
    case Op::abs: return give(abs(real(a)));
    case Op::floor: return give(floor(real(a)));
    case Op::round_even: return give(round_even(real(a)));
    case Op::less: return give(word_of(real(a) < real(b)));
    case Op::less_equal: return give(word_of(real(a) <= real(b)));
    case Op::equal: return give(word_of(real(a) == real(b)));
    case Op::int_add: return give(a + b);
    case Op::int_subtract: return give(a - b);
    case Op::int_multiply: return give(a * b);
    case Op::int_divide: return give(as_int(a) / as_int(b));
    case Op::uint_divide: return give(a / b);
    case Op::both:
    case Op::bit_and: return give(a & b);
    case Op::either:
    case Op::bit_or: return give(a | b);
    case Op::bit_xor: return give(a ^ b);
    case Op::invert: return give(~a);
    case Op::shift_left: return give(a << b);
    case Op::int_shift_right: return give(as_int(a) >> as_int(b));
    case Op::uint_shift_right: return give(a >> b);
    case Op::int_less: return give(word_of(as_int(a) < as_int(b)));
    case Op::uint_less: return give(word_of(a < b));
    case Op::int_equal: return give(word_of(a == b));
    case Op::select: return give((a & b) | (~a & c));
    case Op::truncate: return give(truncate_in_range(real(a)));
    case Op::from_int: return give(to_float(as_int(a)));
    case Op::from_uint: return give(to_float(a));
    default: return;
  }
}

}  // namespace twinpipe::ir
