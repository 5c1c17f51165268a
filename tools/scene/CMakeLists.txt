find_package(tomlplusplus REQUIRED)

twinpipe_library(scene
  SOURCES
    player.cpp scene.cpp scene_file.cpp spelling.cpp
    file/fields.cpp file/mesh.cpp file/node.cpp file/parse_toml.cpp file/pass.cpp file/state.cpp file/texture.cpp
    file/transform.cpp file/uniforms.cpp
  PUBLIC twinpipe::device
  PRIVATE twinpipe::image twinpipe::lanes twinpipe::shaders fmt::fmt tomlplusplus::tomlplusplus)
