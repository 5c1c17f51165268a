twinpipe_test(scene
  SOURCES glsl_scene_test.cpp scene_file_test.cpp scene_test.cpp shader_file_test.cpp
  LIBRARIES twinpipe::file_testing twinpipe::scene twinpipe::test_support)

# The backends' test scenes run here again, with their shaders' twins.
twinpipe_test(twins
  SOURCES twins_test.cpp twin_device.cpp ../../backends/scenes.cpp
  LIBRARIES twinpipe::judge twinpipe::test_support)
target_include_directories(twins_test PRIVATE ../../backends)
target_compile_definitions(twins_test PRIVATE TWINPIPE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
