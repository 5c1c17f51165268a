#pragma once

#include "random_grammar.hpp"
#include "twinpipe/tests/support/random.hpp"

namespace twinpipe::test {

/// What an expression may read at one point of a shader.
struct Scope {
  std::vector<Form> variables{};
  std::vector<Form> read_only{};
};

/// Writes expressions that change nothing, since GLSL does not fix the order in which operands are evaluated.
class RandomExpressions {
 public:
  RandomExpressions(Random& random, Arithmetic arithmetic, Stage stage)
      : random_(random), operations_(operations(arithmetic, stage)) {}

  /// Replaces each placeholder of a form. With an empty scope, the result depends on uniforms alone.
  std::string expand(const std::string& form, const Scope& scope, int depth);

 private:
  std::string expression(Type type, const Scope& scope, int depth);
  std::string literal(Type type);

  Random& random_;
  std::vector<Form> operations_;
  std::vector<Form> uniforms_ = uniform_reads();
};

}  // namespace twinpipe::test
