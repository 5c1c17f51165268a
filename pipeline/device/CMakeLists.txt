twinpipe_library(device PUBLIC twinpipe::shader)
