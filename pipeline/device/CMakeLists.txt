twinpipe_library(device
  SOURCES device.cpp pass.cpp pipeline.cpp spelling.cpp uniforms.cpp validation.cpp variables.cpp
  PUBLIC twinpipe::shader
  PRIVATE fmt::fmt)
