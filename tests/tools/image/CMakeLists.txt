find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)

twinpipe_library(file_testing PUBLIC twinpipe::image GTest::gmock)

twinpipe_test(image SOURCES image_test.cpp LIBRARIES twinpipe::file_testing JPEG::JPEG PkgConfig::spng)
