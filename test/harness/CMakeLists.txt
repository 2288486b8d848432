add_executable(kernel-runner kernel-runner.cpp)
target_link_libraries(kernel-runner PRIVATE OmpSimtRuntime)
