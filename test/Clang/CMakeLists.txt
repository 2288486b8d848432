# lit compiles these. The target only gives clang-tidy their options.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../Driver/Inputs/mixed/*.cpp)
add_library(clang-tests OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_options(clang-tests PRIVATE -fopenmp -fexceptions -w)
set_source_files_properties(map-clauses.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-version=52)
