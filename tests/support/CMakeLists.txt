find_package(TBB REQUIRED)

twinpipe_library(test_support
  SOURCES devices.cpp pictures.cpp
  PUBLIC twinpipe::cpu twinpipe::reference twinpipe::shaders GTest::gmock
  PRIVATE twinpipe::gl twinpipe::image TBB::tbb fmt::fmt)

twinpipe_compile_shaders(twinpipe_test_support
  HEADERS shaders.hpp
  SHADERS twinpipe::test::ClipSpace twinpipe::test::Cutout twinpipe::test::Sculpted)
