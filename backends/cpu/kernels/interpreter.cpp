#include "twinpipe/pipeline/ir/interpreter.hpp"

#include "twinpipe/backends/cpu/kernels/kernels.hpp"

namespace twinpipe::cpu {

bool interpret(const ir::Function& function, const ShaderInputs& inputs, void* batch, int count, void* scratch) {
  // Four registers at a time spread the cost of each instruction. The rest go one register at a time.
  using Wide = Lanes<float, F::width, 4>;
  const int wide = count / Wide::size * Wide::size;
  return ir::interpret<Wide>(function, inputs, batch, wide, scratch) &&
         ir::interpret<F>(function, inputs, static_cast<float*>(batch) + wide, count - wide, scratch);
}

}  // namespace twinpipe::cpu
