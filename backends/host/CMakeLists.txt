twinpipe_library(host SOURCES host_memory.cpp host_texture.cpp PUBLIC twinpipe::device)
