twinpipe_library(device SOURCES device.cpp pass.cpp pipeline.cpp validation.cpp PUBLIC twinpipe::shader PRIVATE fmt::fmt)
