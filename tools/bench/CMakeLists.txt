twinpipe_library(bench
  SOURCES assets.cpp timing.cpp workloads.cpp
  PUBLIC twinpipe::scene
  PRIVATE twinpipe::shaders)

twinpipe_compile_shaders(twinpipe_bench HEADERS shaders/plain_phong.hpp SHADERS twinpipe::bench::PlainPhong)

file(GLOB glsl CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
twinpipe_embed_files(twinpipe_bench bench_glsl ${glsl})
