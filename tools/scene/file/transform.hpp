#pragma once

#include "twinpipe/tools/scene/file/fields.hpp"

namespace twinpipe::scene_file {

/// A 4x4 matrix, column by column.
using Matrix = std::array<float, 16>;

/// Evaluates products of simple transforms, for one viewport at one time.
class Transforms {
 public:
  /// `definitions` is the file's [transform] table. `aspect` is the viewport's width over its height.
  Transforms(const Node& definitions, float aspect, float time);

  /// A matrix of this shape, column by column, from rows of numbers, a transform's name, or a list of
  /// factors. Of a transform it is the upper left corner.
  std::vector<float> read_matrix(const Node& node, std::size_t rows, std::size_t columns) const;

 private:
  Matrix evaluate(const Node& node) const;
  Matrix read_factor(const Node& table) const;

  float aspect_;
  float time_;
  Named<Matrix> named_;
};

}  // namespace twinpipe::scene_file
