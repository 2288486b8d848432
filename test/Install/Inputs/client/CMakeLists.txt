# A project outside the tree that uses an installed omp-simt.
cmake_minimum_required(VERSION 3.25)
project(Client LANGUAGES C CXX)
find_package(OmpSimt 0.1 REQUIRED)

add_executable(lower lower.cpp)
target_link_libraries(lower PRIVATE OmpSimt::Compiler)

add_executable(launch launch.cpp)
target_link_libraries(launch PRIVATE OmpSimt::Runtime)
