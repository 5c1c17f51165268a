twinpipe_test(shaders SOURCES user_shader_test.cpp LIBRARIES twinpipe::test_support)
