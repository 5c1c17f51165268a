twinpipe_library(host
  SOURCES host_memory.cpp host_program.cpp host_texture.cpp
  PUBLIC twinpipe::device twinpipe::ir
  PRIVATE fmt::fmt)
