twinpipe_library(ir SOURCES builder.cpp optimization.cpp slots.cpp PUBLIC twinpipe::shader)
