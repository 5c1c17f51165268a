twinpipe_library(shader PUBLIC twinpipe::state)
