twinpipe_library(gl PUBLIC twinpipe::device)
