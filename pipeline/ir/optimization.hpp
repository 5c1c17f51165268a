#pragma once

#include "twinpipe/pipeline/ir/code.hpp"

namespace twinpipe::ir {

/// Makes a builder's function ready to run. It drops what no output needs, and regions too small to be worth skipping;
/// finds how much each value varies; moves what is the same throughout a draw to the front; and assigns slots.
void optimize(Function& function);

/// The last step of `optimize`: fills in `escaping`, `slots` and `slot_count`.
void assign_slots(Function& function);

}  // namespace twinpipe::ir
