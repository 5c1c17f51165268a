#pragma once

#include "random_grammar.hpp"
#include "twinpipe/tests/support/random.hpp"

namespace twinpipe::test {

/// A shader of nested, divergent control flow, without its #version. It always ends, and its output is a hash of the
/// path that each invocation took and of the values that it met.
std::string random_shader(Random& random, Arithmetic arithmetic, Stage stage);

}  // namespace twinpipe::test
