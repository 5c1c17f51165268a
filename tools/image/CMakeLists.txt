find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)

twinpipe_library(image
  SOURCES files.cpp image_file.cpp jpeg_codec.cpp png_codec.cpp
  PUBLIC twinpipe::state
  PRIVATE fmt::fmt JPEG::JPEG PkgConfig::spng)
