# Turns on the project's warnings for one of its own targets.
function(twinpipe_strict_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wdouble-promotion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough $<$<BOOL:${TWINPIPE_WERROR}>:-Werror>)
endfunction()

# For all code that draws, whatever a surrounding project has set. With no build type it is still optimised.
function(twinpipe_code_options target)
  target_compile_options(${target} PRIVATE -fno-fast-math $<$<CONFIG:>:-O3>)
  target_compile_definitions(${target} PRIVATE $<$<CONFIG:>:NDEBUG>)
endfunction()

# twinpipe_library(<name> [SOURCES ...] [PUBLIC <libraries>...] [PRIVATE <libraries>...])
#
# Makes the current folder the library twinpipe::<name>. Its headers are included as "twinpipe/<folder>/<file>", through
# a link that only the library's dependants can see, so an include that points the wrong way does not compile.
function(twinpipe_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  set(target twinpipe_${name})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/twinpipe/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/twinpipe/${folder} SYMBOLIC)

  if(arg_SOURCES)
    add_library(${target} STATIC ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
    twinpipe_strict_warnings(${target})
    twinpipe_code_options(${target})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(twinpipe::${name} ALIAS ${target})
  target_include_directories(${target} ${scope} ${include_root})
  target_link_libraries(${target} ${scope} ${arg_PUBLIC})
  target_compile_features(${target} ${scope} cxx_std_20)
  # The same bits everywhere: only an explicit fma is fused, in callers' shaders too.
  target_compile_options(${target} ${scope} $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
endfunction()
