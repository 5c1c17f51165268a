twinpipe_library(reference SOURCES reference_device.cpp reference_pipeline.cpp PUBLIC twinpipe::device PRIVATE twinpipe::host)
