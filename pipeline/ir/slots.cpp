#include <algorithm>
#include <numeric>

#include "twinpipe/pipeline/ir/optimization.hpp"

namespace twinpipe::ir {
namespace {

using Code = std::vector<Instruction>;

/// For each instruction, the innermost `begin` that it lies inside. An `end` lies inside its own.
std::vector<Value> enclosing(const Code& code, Op begin, Op end) {
  std::vector<Value> parents(code.size());
  for (Value value = 0, current = no_value; value < code.size(); ++value) {
    parents[value] = current;
    if (code[value].op == begin) current = value;
    if (code[value].op == end) current = parents[current];
  }
  return parents;
}

/// The last instruction that needs each value. One that a loop takes from outside is needed until the loop ends.
std::vector<Value> last_uses(const Code& code) {
  const std::vector<Value> loops = enclosing(code, Op::begin_loop, Op::end_loop);
  std::vector<Value> last(code.size());
  std::iota(last.begin(), last.end(), 0);
  for_each_use(code, [&](Value operand, Value position) {
    for (Value loop = loops[position]; loop != no_value && loop > operand; loop = loops[loop])
      position = code[loop].immediate;
    last[operand] = std::max(last[operand], position);
  });
  return last;
}

void find_escaping(Function& function, const std::vector<Value>& last) {
  const Code& code = function.code;
  const std::vector<Value> regions = enclosing(code, Op::begin_if, Op::end_if);
  function.escaping.assign(code.size(), {});
  for (Value value = 0; value < code.size(); ++value) {
    for (Value region = regions[value]; region != no_value && code[region].immediate < last[value];
         region = regions[region]) {
      function.escaping[region].push_back(value);
    }
  }
}

}  // namespace

void assign_slots(Function& function) {
  const Code& code = function.code;
  const std::vector<Value> last = last_uses(code);
  find_escaping(function, last);

  function.slots.resize(code.size());
  std::uint32_t count = 0;
  std::vector<std::uint32_t> free;
  std::vector<std::vector<std::uint32_t>> freed_after(code.size());
  for (Value value = 0; value < code.size(); ++value) {
    // The prologue's values and carries keep slots of their own. A carry has two.
    const bool is_carry = code[value].op == Op::carry, is_kept = is_carry || value < function.prologue_size;
    if (is_kept || free.empty()) {
      free.push_back(count);
      count += is_carry ? 2 : 1;
    }
    function.slots[value] = free.back();
    free.pop_back();
    if (!is_kept) freed_after[last[value]].push_back(function.slots[value]);
    free.insert(free.end(), freed_after[value].begin(), freed_after[value].end());
  }
  function.slot_count = count;
}

}  // namespace twinpipe::ir
