# The compiler: everything that includes MLIR or LLVM, as one shared library.
set(patterns Dialect Analysis Flang Transforms Optimization Conversion Target
             Pipeline)
list(TRANSFORM patterns APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(OmpSimt SHARED ${sources})
add_dependencies(OmpSimt OmpSimtGenerated)
set_target_properties(OmpSimt PROPERTIES DEFINE_SYMBOL "")
target_include_directories(OmpSimt SYSTEM PUBLIC
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS}
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_compile_options(OmpSimt PRIVATE ${OMP_SIMT_COMPILER_FLAGS})
target_link_libraries(OmpSimt PUBLIC MLIR LLVM)
target_link_options(OmpSimt PRIVATE LINKER:--no-undefined)
target_precompile_headers(OmpSimt PRIVATE Precompiled.h)

# Libraries that link neither MLIR nor LLVM, and additions to the compiler.
omp_simt_add_subdirectories(.)
