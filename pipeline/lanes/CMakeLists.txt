find_package(Eigen3 3.4 REQUIRED NO_MODULE)

twinpipe_library(lanes SOURCES transforms.cpp PUBLIC Eigen3::Eigen)
