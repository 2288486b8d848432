cmake_minimum_required(VERSION 3.25)
project(Physics Fortran)
find_package(OpenMP REQUIRED)

add_library(physics STATIC physics.F90 twice.f unused.f90)
target_include_directories(physics PRIVATE include)
target_compile_definitions(physics PRIVATE EXTRA=1)
add_executable(main main.f90)
target_link_libraries(main physics OpenMP::OpenMP_Fortran)
