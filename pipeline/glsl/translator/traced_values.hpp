#pragma once

#include "twinpipe/pipeline/glsl/translator/translator.hpp"
#include "twinpipe/pipeline/ir/traced.hpp"
#include "twinpipe/pipeline/lanes/vector_builtins.hpp"

/// From a SPIR-V value's components to the types that the templates of pipeline/lanes take, and back.
namespace twinpipe::glsl {

using Real = Traced<float>;
using Signed = Traced<std::int32_t>;
using Unsigned = Traced<std::uint32_t>;
using Truth = Traced<bool>;

/// Applies a function of `Arity` numbers of type X to each component. An operand with one component stands for all.
template <class X, std::size_t Arity, class Function>
Components each(const std::vector<Components>& operands, Function function) {
  Components result(std::ranges::max(operands, {}, &Components::size).size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = [&]<std::size_t... k>(std::index_sequence<k...>) {
      // In an array, so that the order of the instructions does not depend on the compiler.
      const std::array arguments{X::of(operands[k][operands[k].size() == 1 ? 0 : i])...};
      return function(arguments[k]...).value;
    }(std::make_index_sequence<Arity>{});
  }
  return result;
}

template <int Rows, int Columns = 1>
Mat<Real, Rows, Columns> matrix_of(const Components& components) {
  Mat<Real, Rows, Columns> matrix;
  for (int i = 0; i < Rows * Columns; ++i) matrix.coeffRef(i) = Real::of(components[i]);
  return matrix;
}

template <class X>
Components components_of(const X& x) {
  if constexpr (requires { x.value + 0; }) {
    return {x.value};
  } else {
    Components components(x.size());
    for (std::size_t i = 0; i < components.size(); ++i) components[i] = x.coeff(static_cast<Eigen::Index>(i)).value;
    return components;
  }
}

/// Calls `function.operator()<size>()`, for a size from `Smallest` to 4.
template <int Smallest = 1, class Function>
Components with_size(std::size_t size, Function function) {
  if constexpr (Smallest < 4) {
    if (std::cmp_greater(size, Smallest)) return with_size<Smallest + 1>(size, function);
  }
  return components_of(function.template operator()<Smallest>());
}

}  // namespace twinpipe::glsl
