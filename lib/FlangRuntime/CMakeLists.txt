# What stands between a program of simt-flang and libomptarget.
find_library(OMPTARGET_LIBRARY omptarget REQUIRED HINTS ${LLVM_LIBRARY_DIR})
find_library(OMP_LIBRARY omp REQUIRED HINTS ${LLVM_LIBRARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(OmpSimtFlangRuntime SHARED ${sources})
set_target_properties(OmpSimtFlangRuntime PROPERTIES
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(OmpSimtFlangRuntime PRIVATE -O2)
target_link_libraries(OmpSimtFlangRuntime PRIVATE
  OmpSimtRuntime ${OMP_LIBRARY} ${OMPTARGET_LIBRARY})
target_link_options(OmpSimtFlangRuntime PRIVATE
  LINKER:--no-undefined,--as-needed,--exclude-libs=ALL)

add_subdirectory(Device)
