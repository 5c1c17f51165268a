find_package(tomlplusplus REQUIRED)

twinpipe_library(scene
  SOURCES
    glsl_twin.cpp player.cpp scene.cpp scene_file.cpp shader_file.cpp
    file/fields.cpp file/mesh.cpp file/node.cpp file/parse_toml.cpp file/pass.cpp file/program.cpp file/state.cpp
    file/texture.cpp file/transform.cpp file/uniforms.cpp
    shader/completion.cpp shader/outline.cpp
  PUBLIC twinpipe::device twinpipe::glsl
  PRIVATE twinpipe::image twinpipe::lanes twinpipe::shaders fmt::fmt tomlplusplus::tomlplusplus)
