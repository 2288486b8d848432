cmake_minimum_required(VERSION 3.25)
project(Mixed C CXX Fortran)
find_package(OpenMP REQUIRED COMPONENTS C CXX)

add_library(routines STATIC in_c.c in_fortran.f90)
target_link_libraries(routines PUBLIC OpenMP::OpenMP_C)
add_library(shared SHARED shared.c)
add_executable(main main.cpp)
target_link_libraries(main PRIVATE routines shared OpenMP::OpenMP_CXX)
target_precompile_headers(main PRIVATE forall.h)

# For this, CMake wants the compiler's own archiver.
add_library(optimized STATIC shared.c)
set_target_properties(optimized PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
