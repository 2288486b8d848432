# What stands between a compiled program and libomptarget.
find_library(OMPTARGET_LIBRARY omptarget REQUIRED HINTS ${LLVM_LIBRARY_DIR})
find_library(OMP_LIBRARY omp REQUIRED HINTS ${LLVM_LIBRARY_DIR})

# The alias has the soname libcuda.so, and depends on the name libcuda.so.1.
set(link_alias ${CMAKE_C_COMPILER} -O2 -fPIC -shared -nostdlib -fuse-ld=lld
               ${CMAKE_CURRENT_SOURCE_DIR}/Alias/Alias.c)
add_custom_command(
  OUTPUT DriverAlias.so
  COMMAND ${link_alias} -Wl,-soname,libcuda.so.1 -o DriverName.so
  COMMAND ${link_alias} -Wl,-soname,libcuda.so,-Bsymbolic DriverName.so -o DriverAlias.so
  DEPENDS Alias/Alias.c)
set_source_files_properties(DriverAlias.cpp PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/DriverAlias.so
  COMPILE_OPTIONS "--embed-dir=${CMAKE_CURRENT_BINARY_DIR};-Wno-c23-extensions")

add_library(OmpSimtOffloadRuntime SHARED
  CMapping/Attachments.cpp
  CMapping/Calls.cpp
  CMapping/ItemList.cpp
  CMapping/Parameters.cpp
  CMapping/Transfer.cpp
  DriverAlias.cpp
  Launch.cpp
  Mapping/BlockEntries.cpp
  Mapping/DataConstructs.cpp
  Mapping/DeviceData.cpp
  Mapping/MapEntries.cpp
  Mapping/MapList.cpp
  Mapping/Objects.cpp
  Mapping/Storage.cpp
  Plan.cpp
  Program.cpp
  Registry.cpp
  TargetTasks.cpp)
set_target_properties(OmpSimtOffloadRuntime PROPERTIES
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(OmpSimtOffloadRuntime PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(OmpSimtOffloadRuntime PRIVATE -O2)
# libomp finds no devices once a library that loaded it has been closed.
target_link_libraries(OmpSimtOffloadRuntime PRIVATE
  OmpSimtRuntime ${OMPTARGET_LIBRARY} ${OMP_LIBRARY})
# The alias points into it, so it is never unloaded.
target_link_options(OmpSimtOffloadRuntime PRIVATE
  LINKER:--no-undefined,--as-needed,--exclude-libs=ALL,-z,nodelete)

# Programs of the first release load it by this name. A link would not do, since
# a wheel turns it into a second copy.
file(CONFIGURE OUTPUT FormerName.c CONTENT "")
add_library(OmpSimtFlangRuntime SHARED ${CMAKE_CURRENT_BINARY_DIR}/FormerName.c)
target_link_libraries(OmpSimtFlangRuntime PRIVATE OmpSimtOffloadRuntime)
