add_executable(simt-translate simt-translate.cpp)
omp_simt_link_compiler(simt-translate)
