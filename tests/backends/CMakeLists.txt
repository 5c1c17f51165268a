add_subdirectory(gl)
