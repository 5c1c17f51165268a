twinpipe_library(state)
