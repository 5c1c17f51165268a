find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)

twinpipe_test(model
  SOURCES gltf_test.cpp obj_test.cpp
  LIBRARIES twinpipe::model twinpipe::file_testing draco::draco nlohmann_json::nlohmann_json)
