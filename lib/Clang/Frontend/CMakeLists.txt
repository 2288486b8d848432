# Clang's libraries, and the rewriting of its AST. Only simt-clang links this.
add_library(OmpSimtClangFrontend STATIC
  Builder.cpp
  Construct.cpp
  DeclareTarget.cpp
  Definitions.cpp
  Escapes.cpp
  Frontend.cpp
  Globals.cpp
  HostConditionals.cpp
  HostNests.cpp
  HostRepairs.cpp
  HostScalars.cpp
  ImplicitMaps.cpp
  Kernels.cpp
  LambdaNames.cpp
  LoopNest.cpp
  Loops.cpp
  MapClauses.cpp
  MapErrors.cpp
  MapItems.cpp
  Mappers.cpp
  ObjectArguments.cpp
  Places.cpp
  PragmaWatcher.cpp
  Privates.cpp
  Reductions.cpp
  References.cpp
  Rewriter.cpp
  Selectors.cpp
  StaticLocals.cpp
  UnevenNests.cpp
  Variants.cpp
  Walks.cpp)
target_include_directories(OmpSimtClangFrontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(OmpSimtClangFrontend PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(OmpSimtClangFrontend PRIVATE ${OMP_SIMT_COMPILER_FLAGS})
target_precompile_headers(OmpSimtClangFrontend PRIVATE Precompiled.h)
target_link_libraries(OmpSimtClangFrontend PRIVATE
  ${LLVM_LIBRARY_DIR}/libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
