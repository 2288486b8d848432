# An installation has the layout of the build directory, so the tools find their
# libraries in the same way in both. The wheel is the components Tools and
# Python, inside the package.

# Installs the programs and shared libraries declared in and below `directory`.
function(omp_simt_install_binaries directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      install(TARGETS ${target} DESTINATION bin COMPONENT Tools)
    elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$"
           AND NOT target STREQUAL OmpSimt)
      get_target_property(output ${target} LIBRARY_OUTPUT_DIRECTORY)
      file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${output})
      install(TARGETS ${target} LIBRARY DESTINATION ${destination}
              COMPONENT Tools NAMELINK_COMPONENT Links)
    endif()
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    omp_simt_install_binaries(${child})
  endforeach()
endfunction()

get_property(directories DIRECTORY PROPERTY SUBDIRECTORIES)
foreach(directory IN LISTS directories)
  file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${directory})
  if(relative MATCHES "^(lib|tools)(/|$)")
    omp_simt_install_binaries(${directory})
  endif()
endforeach()

if(TARGET python-package)
  install(TARGETS _compiler _runtime DESTINATION . COMPONENT Python
          EXCLUDE_FROM_ALL)

  # A wheel turns a link into a copy, and a process that opened both names would
  # have two simulators. So there, libcuda.so only depends on libcuda.so.1.
  file(CONFIGURE OUTPUT wheel/empty.c CONTENT "")
  add_library(OmpSimtSimulatorAlias MODULE ${PROJECT_BINARY_DIR}/wheel/empty.c)
  target_link_libraries(OmpSimtSimulatorAlias PRIVATE OmpSimtSimulator)
  set_target_properties(OmpSimtSimulatorAlias PROPERTIES
    OUTPUT_NAME cuda INSTALL_RPATH $ORIGIN
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/wheel)
  install(TARGETS OmpSimtSimulatorAlias DESTINATION lib/simulator
          COMPONENT Python EXCLUDE_FROM_ALL)

  # For the package to say what is missing, on a machine without this file.
  get_target_property(mlir_library MLIR LOCATION)
  file(CONFIGURE OUTPUT lib/needs.txt CONTENT "${mlir_library}\n")
  install(FILES ${PROJECT_BINARY_DIR}/lib/needs.txt DESTINATION lib
          COMPONENT Python EXCLUDE_FROM_ALL)
endif()

# What `find_package(OmpSimt)` gives.
set_target_properties(OmpSimt PROPERTIES EXPORT_NAME Compiler)
set_target_properties(OmpSimtRuntime PROPERTIES EXPORT_NAME Runtime)
target_compile_features(OmpSimt INTERFACE cxx_std_20)
target_compile_features(OmpSimtRuntime INTERFACE cxx_std_20)
install(TARGETS OmpSimt OmpSimtRuntime EXPORT OmpSimtTargets
        LIBRARY DESTINATION lib COMPONENT Tools
        ARCHIVE DESTINATION lib COMPONENT Development
        INCLUDES DESTINATION include)
install(DIRECTORY include/omp-simt ${PROJECT_BINARY_DIR}/include/omp-simt
        DESTINATION include COMPONENT Development
        FILES_MATCHING REGEX "\\.(h|td|h\\.inc)$" PATTERN CMakeFiles EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(OmpSimtConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
configure_file(cmake/OmpSimtConfig.cmake.in OmpSimtConfig.cmake @ONLY)
install(EXPORT OmpSimtTargets NAMESPACE OmpSimt::
        DESTINATION lib/cmake/OmpSimt COMPONENT Development)
install(FILES ${PROJECT_BINARY_DIR}/OmpSimtConfig.cmake
              ${PROJECT_BINARY_DIR}/OmpSimtConfigVersion.cmake
        DESTINATION lib/cmake/OmpSimt COMPONENT Development)
