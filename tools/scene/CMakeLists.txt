twinpipe_library(scene SOURCES scene.cpp player.cpp spelling.cpp PUBLIC twinpipe::device PRIVATE fmt::fmt)
