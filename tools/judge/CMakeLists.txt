find_package(nlohmann_json REQUIRED)

twinpipe_library(judge
  SOURCES comparison.cpp edges.cpp expectation.cpp report.cpp
  PUBLIC twinpipe::scene
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
