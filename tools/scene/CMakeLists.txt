twinpipe_library(scene SOURCES scene.cpp player.cpp PUBLIC twinpipe::device PRIVATE fmt::fmt)
