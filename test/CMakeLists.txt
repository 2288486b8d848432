# Programs that only the tests use. They land in test/bin, on the tests' PATH.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
find_package(GTest REQUIRED CONFIG)

# A GoogleTest program from SOURCES, linked with LIBRARIES.
function(omp_simt_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${ARG_LIBRARIES})
endfunction()

omp_simt_add_subdirectories(.)
