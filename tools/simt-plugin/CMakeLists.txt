add_library(OmpSimtPlugin MODULE Plugin.cpp)
omp_simt_link_compiler(OmpSimtPlugin)
set_target_properties(OmpSimtPlugin PROPERTIES PREFIX "")
