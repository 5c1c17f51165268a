#pragma once

#include <ranges>
#include <utility>
#include <variant>
#include <vector>

#include "twinpipe/pipeline/state/basic_types.hpp"
#include "twinpipe/pipeline/state/resources.hpp"

namespace twinpipe {

/// A float, or an integer that is wide enough for both int and uint. A bool is 0 or 1.
struct UniformNumber {
  std::variant<float, std::int64_t> value;

  template <std::floating_point T>
  UniformNumber(T number) : value(static_cast<float>(number)) {}

  template <std::integral T>
  UniformNumber(T number) : value(std::cmp_less(+number, INT64_MAX) ? static_cast<std::int64_t>(number) : INT64_MAX) {}
};

/// An Eigen vector, matrix or expression.
template <class T>
concept MatrixLike = requires(const T& matrix) { matrix.eval()(matrix.rows(), matrix.cols()); };

/// A TextureBinding or a Sampler2D.
template <class T>
concept BindingLike = requires(const T& binding) { TextureBinding{binding.texture, binding.sampler}; };

template <class T>
concept UniformElementValue = std::is_arithmetic_v<T> || MatrixLike<T> || BindingLike<T> || std::same_as<T, Color> ||
                              std::same_as<T, Texture> || std::same_as<T, UniformNumber>;

/// What a uniform is set to: a number, a Color, an Eigen vector or matrix, a texture, `{texture, sampler}`, a list such
/// as `{1, 0.5, 0}`, or an array, vector or span of those. A plain list gives a matrix column by column.
class UniformValue {
 public:
  UniformValue(std::initializer_list<UniformNumber> numbers) : numbers_(numbers) {}
  UniformValue(const Texture& texture, const Sampler& sampler) : textures_{{texture, sampler}} {}

  template <class T>
    requires UniformElementValue<T> || std::ranges::input_range<const T>
  UniformValue(const T& value) {
    append(value);
  }

  const std::vector<UniformNumber>& numbers() const { return numbers_; }
  const std::vector<TextureBinding>& textures() const { return textures_; }

 private:
  template <class T>
  void append(const T& value) {
    if constexpr (MatrixLike<T>) {
      const auto& matrix = value.eval();
      for (int column = 0; column < matrix.cols(); ++column) {
        for (int row = 0; row < matrix.rows(); ++row) append(matrix(row, column));
      }
    } else if constexpr (std::ranges::input_range<const T>) {
      for (const auto& element : value) append(element);
    } else if constexpr (BindingLike<T>) {
      textures_.push_back({value.texture, value.sampler});
    } else if constexpr (std::same_as<T, Texture>) {
      textures_.push_back({value});
    } else if constexpr (std::same_as<T, Color>) {
      numbers_.insert(numbers_.end(), {value.r, value.g, value.b, value.a});
    } else {
      numbers_.emplace_back(value);
    }
  }

  std::vector<UniformNumber> numbers_;
  std::vector<TextureBinding> textures_;
};

}  // namespace twinpipe
