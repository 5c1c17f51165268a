#include "lane_operations.hpp"

#include "twinpipe/pipeline/state/isa.hpp"

extern "C" constinit twinpipe::test::LaneOperations TWINPIPE_EXPORT(lane_operations) =
    twinpipe::test::lane_operations<twinpipe::Native>;
