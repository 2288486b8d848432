omp_simt_add_library(Clang
  Constructs.cpp
  DeviceVariables.cpp
  HostEntries.cpp
  HostSimd.cpp
  ImportClang.cpp
  Kernels.cpp
  LibraryCalls.cpp
  Prepare.cpp
  Raise.cpp
  Recipes.cpp
  Regions.cpp
  Variables.cpp

  DEPENDS Analysis DeviceLibrary Dialect Offload Support)
