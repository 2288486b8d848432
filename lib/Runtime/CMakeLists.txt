# The launcher. It links neither MLIR, LLVM nor CUDA.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(OmpSimtRuntime STATIC ${sources})
target_compile_options(OmpSimtRuntime PRIVATE -O2)
target_link_libraries(OmpSimtRuntime PUBLIC
  absl::status absl::statusor absl::strings Threads::Threads ${CMAKE_DL_LIBS})
