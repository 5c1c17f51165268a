#pragma once

#include "twinpipe/pipeline/device/device.hpp"

namespace twinpipe::test {

struct TestScene {
  std::string name;
  Target (*draw)(Device&);
  int gl_bound;  ///< How far a driver may be off away from edges, in 1/255.
};

std::vector<TestScene> test_scenes();

}  // namespace twinpipe::test
