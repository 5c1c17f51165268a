#pragma once

#include "twinpipe/pipeline/ir/builder.hpp"
#include "twinpipe/pipeline/lanes/vectors.hpp"

namespace twinpipe {

/// A lane type whose operations append instructions to the current ir::Builder. Running a template of pipeline/lanes on
/// it records that template, so GLSL's built-in functions are the very ones of C++ shaders. T is float, int32_t,
/// uint32_t or bool.
template <class T>
struct Traced {
  using Op = ir::Op;
  using Truth = Traced<bool>;
  static constexpr bool is_real = std::same_as<T, float>, is_truth = std::same_as<T, bool>,
                        is_integer = !is_real && !is_truth;
  static constexpr int size = 4;  ///< It stands for whole quads.

  ir::Value value = ir::no_value;

  Traced() : Traced(T{}) {}
  template <class Number>
    requires(std::integral<Number> || (std::floating_point<Number> && is_real))
  Traced(Number number) {
    if constexpr (is_truth)
      value = ir::Builder::current().truth(number);
    else
      value = ir::Builder::current().constant(std::bit_cast<std::uint32_t>(static_cast<T>(number)));
  }

  static Traced of(ir::Value existing) { return {existing, nullptr}; }

  template <class... Operands>
  static Traced emit(Op op, const Operands&... operands) {
    return of(ir::Builder::current().emit(op, operands.value...));
  }

  /// The operation for floats, for signed integers or for unsigned ones.
  static constexpr Op pick(Op real, Op is_signed, Op is_unsigned) {
    if (is_real) return real;
    return std::is_signed_v<T> ? is_signed : is_unsigned;
  }

  friend Traced operator+(const Traced& a, const Traced& b) { return emit(is_real ? Op::add : Op::int_add, a, b); }
  friend Traced operator-(const Traced& a, const Traced& b) {
    return emit(is_real ? Op::subtract : Op::int_subtract, a, b);
  }
  friend Traced operator*(const Traced& a, const Traced& b) {
    return emit(is_real ? Op::multiply : Op::int_multiply, a, b);
  }
  friend Traced operator-(const Traced& a) { return is_real ? emit(Op::negate, a) : Traced(0) - a; }
  friend Traced operator/(const Traced& a, const Traced& b) {
    const auto divide = [](const Traced& n, const Traced& d) {
      return emit(pick(Op::divide, Op::int_divide, Op::uint_divide), n, d);
    };
    if constexpr (is_real)
      return divide(a, b);
    else
      return defined_quotient<T>(a, b, divide);
  }
  friend Traced operator%(const Traced& a, const Traced& b)
    requires is_integer
  {
    return a - a / b * b;
  }

  friend Traced operator&(const Traced& a, const Traced& b)
    requires is_integer
  {
    return emit(Op::bit_and, a, b);
  }
  friend Traced operator|(const Traced& a, const Traced& b)
    requires is_integer
  {
    return emit(Op::bit_or, a, b);
  }
  friend Traced operator^(const Traced& a, const Traced& b)
    requires is_integer
  {
    return emit(Op::bit_xor, a, b);
  }
  friend Traced operator~(const Traced& a)
    requires is_integer
  {
    return a ^ Traced(-1);
  }
  friend Traced operator<<(const Traced& a, const Traced& b)
    requires is_integer
  {
    return emit(Op::shift_left, a, b & 31);
  }
  friend Traced operator>>(const Traced& a, const Traced& b)
    requires is_integer
  {
    return emit(std::is_signed_v<T> ? Op::int_shift_right : Op::uint_shift_right, a, b & 31);
  }

  friend Traced operator&&(const Traced& a, const Traced& b)
    requires is_truth
  {
    return emit(Op::both, a, b);
  }
  friend Traced operator||(const Traced& a, const Traced& b)
    requires is_truth
  {
    return emit(Op::either, a, b);
  }
  friend Traced operator!(const Traced& a)
    requires is_truth
  {
    return emit(Op::invert, a);
  }

  friend Truth operator<(const Traced& a, const Traced& b) {
    return Truth::emit(pick(Op::less, Op::int_less, Op::uint_less), a, b);
  }
  friend Truth operator<=(const Traced& a, const Traced& b) {
    return is_real ? Truth::emit(Op::less_equal, a, b) : !(b < a);
  }
  friend Truth operator==(const Traced& a, const Traced& b) {
    if constexpr (is_truth)
      return emit(Op::select, a, b, !b);
    else
      return Truth::emit(is_real ? Op::equal : Op::int_equal, a, b);
  }
  friend Truth operator>(const Traced& a, const Traced& b) { return b < a; }
  friend Truth operator>=(const Traced& a, const Traced& b) { return b <= a; }
  friend Truth operator!=(const Traced& a, const Traced& b) { return !(a == b); }

  friend Traced select(const Truth& mask, const Traced& a, const Traced& b)
    requires(!is_truth)
  {
    return emit(Op::select, mask, a, b);
  }
  friend Traced min(const Traced& a, const Traced& b) {
    return is_real ? emit(Op::min, a, b) : emit(Op::select, a < b, a, b);
  }
  friend Traced max(const Traced& a, const Traced& b) {
    return is_real ? emit(Op::max, a, b) : emit(Op::select, a > b, a, b);
  }
  friend Traced abs(const Traced& a) { return is_real ? emit(Op::abs, a) : max(a, -a); }
  friend Traced fma(const Traced& a, const Traced& b, const Traced& c)
    requires is_real
  {
    return emit(Op::fma, a, b, c);
  }
  friend Traced sqrt(const Traced& a)
    requires is_real
  {
    return emit(Op::sqrt, a);
  }
  friend Traced floor(const Traced& a)
    requires is_real
  {
    return emit(Op::floor, a);
  }
  friend Traced round_even(const Traced& a)
    requires is_real
  {
    return emit(Op::round_even, a);
  }

 private:
  Traced(ir::Value existing, std::nullptr_t) : value(existing) {}
};

template <>
inline constexpr bool is_float_like<Traced<float>> = true;

template <class T, class Other>
struct Relative<T, Traced<Other>> {
  using Type = Traced<T>;
};

template <class A, class B>
  requires(std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
auto select(const Traced<bool>& mask, A a, B b) {
  using X = Traced<Common<A, B>>;
  return X::emit(ir::Op::select, mask, X(a), X(b));
}

template <class T>
Traced<std::int32_t> as_int(const Traced<T>& x) {
  return Traced<std::int32_t>::of(x.value);
}
template <class T>
Traced<std::uint32_t> as_uint(const Traced<T>& x) {
  return Traced<std::uint32_t>::of(x.value);
}
template <class T>
Traced<float> as_float(const Traced<T>& x) {
  return Traced<float>::of(x.value);
}

template <std::integral T>
Traced<float> to_float(const Traced<T>& x) {
  return Traced<float>::emit(std::is_signed_v<T> ? ir::Op::from_int : ir::Op::from_uint, x);
}

template <std::same_as<float> T>
Traced<std::int32_t> truncate_in_range(const Traced<T>& x) {
  return Traced<std::int32_t>::emit(ir::Op::truncate, x);
}

template <std::same_as<float> T>
Traced<std::int32_t> round_in_range(const Traced<T>& x) {
  return truncate_in_range(round_even(x));
}

template <int A, int B, int C, int D, class T>
Traced<T> shuffle_quads(const Traced<T>& x) {
  return Traced<T>::of(ir::Builder::current().emit_with(A | B << 2 | C << 4 | D << 6, ir::Op::shuffle, x.value));
}

}  // namespace twinpipe

template <>
struct Eigen::NumTraits<twinpipe::Traced<float>> : NumTraits<float> {
  using Real = twinpipe::Traced<float>;
  using NonInteger = Real;
  using Nested = Real;
};
