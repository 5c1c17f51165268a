twinpipe_test(shaders SOURCES user_shader_test.cpp LIBRARIES twinpipe::test_support)

# With no other library to bring in what the per-instruction-set code refers to.
twinpipe_test(cpu_alone SOURCES cpu_alone_test.cpp LIBRARIES twinpipe::cpu twinpipe::shaders)
