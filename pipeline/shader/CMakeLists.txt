twinpipe_library(shader SOURCES compiled_shaders.cpp PUBLIC twinpipe::stages)
