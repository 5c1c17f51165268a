#pragma once

#include <cstddef>
#include <functional>

namespace twinpipe::glsl {

/// Runs `work` on a stack of its own and waits for it. What it throws is thrown here. Only the part of the stack that
/// is used takes up memory.
void run_with_stack(std::size_t bytes, const std::function<void()>& work);

}  // namespace twinpipe::glsl
