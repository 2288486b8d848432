omp_simt_add_library(Offload
  Constructors.cpp
  Descriptors.cpp
  DeviceModule.cpp
  DeviceSection.cpp
  HostFallback.cpp
  ImportVariables.cpp
  IndirectFunctions.cpp
  LinkModules.cpp
  LostReductions.cpp
  OutlineTargets.cpp
  PruneDeviceCode.cpp
  ThreadLimit.cpp

  DEPENDS Analysis Dialect OpenMPToSimt Support)
