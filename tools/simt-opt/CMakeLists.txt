add_executable(simt-opt simt-opt.cpp)
omp_simt_link_compiler(simt-opt)
