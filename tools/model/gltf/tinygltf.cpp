// tinygltf is compiled here and not linked: Draco's library exports another version of it, with another layout, and the
// linker would mix that one's functions with those of a shared tinygltf.
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
