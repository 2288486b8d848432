foreach(tool clang clang++)
  add_executable(simt-${tool} simt-clang.cpp)
  omp_simt_link_compiler(simt-${tool})
  target_link_libraries(simt-${tool} PRIVATE OmpSimtDriver OmpSimtClangFrontend)
  target_compile_options(simt-${tool} PRIVATE -DOMP_SIMT_TOOL="${tool}")
endforeach()

# CMake takes `simt-` for the prefix of a toolchain, and looks for these by it.
foreach(tool llvm-ar llvm-ranlib clang-scan-deps)
  set(script ${PROJECT_BINARY_DIR}/bin/simt-${tool})
  configure_file(forward.sh.in ${script} @ONLY)
  install(PROGRAMS ${script} DESTINATION bin COMPONENT Tools)
endforeach()
