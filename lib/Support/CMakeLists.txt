omp_simt_add_library(Support
  CarriedVariables.cpp
  Combine.cpp
  Copies.cpp
  Emitter.cpp
  Lowering.cpp
  ModuleEditing.cpp
  RuntimeCalls.cpp
  SimdScalars.cpp
  SingleBlockRegions.cpp
  Stage.cpp

  DEPENDS Analysis Dialect)
