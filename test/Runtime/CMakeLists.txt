omp_simt_add_unit_test(LaunchShapeTest SOURCES LaunchShapeTest.cpp
                       LIBRARIES OmpSimtRuntime)
omp_simt_add_unit_test(LauncherTest SOURCES LauncherTest.cpp
                       LIBRARIES OmpSimtRuntime)
