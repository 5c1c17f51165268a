twinpipe_test(scene
  SOURCES scene_file_test.cpp scene_test.cpp
  LIBRARIES twinpipe::reference twinpipe::scene twinpipe::shaders)
