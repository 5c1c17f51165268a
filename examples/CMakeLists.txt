add_executable(triangle triangle.cpp)
target_link_libraries(triangle PRIVATE twinpipe::cpu twinpipe::image twinpipe::shaders)

add_executable(glsl_triangle glsl_triangle.cpp)
target_link_libraries(glsl_triangle PRIVATE twinpipe::cpu twinpipe::glsl twinpipe::image)

add_executable(own_shader own_shader.cpp)
target_link_libraries(own_shader PRIVATE twinpipe::cpu twinpipe::image)
twinpipe_compile_shaders(own_shader HEADERS rings.hpp SHADERS Rings)

foreach(example triangle glsl_triangle own_shader)
  twinpipe_strict_warnings(${example})
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME examples.${example} COMMAND ${example})
endforeach()
