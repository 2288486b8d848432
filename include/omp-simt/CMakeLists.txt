omp_simt_tablegen(Dialect/SimtOps.td Dialect/SimtDialect.h.inc
                  -gen-dialect-decls -dialect=omp_simt)
omp_simt_tablegen(Dialect/SimtOps.td Dialect/SimtDialect.cpp.inc
                  -gen-dialect-defs -dialect=omp_simt)
omp_simt_tablegen(Dialect/SimtOps.td Dialect/SimtOps.h.inc -gen-op-decls)
omp_simt_tablegen(Dialect/SimtOps.td Dialect/SimtOps.cpp.inc -gen-op-defs)
omp_simt_tablegen(Dialect/SimtBase.td Dialect/SimtInterfaces.h.inc
                  -gen-op-interface-decls)
omp_simt_tablegen(Dialect/SimtBase.td Dialect/SimtInterfaces.cpp.inc
                  -gen-op-interface-defs)
omp_simt_tablegen(Dialect/SimtTeamOps.td Dialect/SimtEnums.h.inc
                  -gen-enum-decls)
omp_simt_tablegen(Dialect/SimtTeamOps.td Dialect/SimtEnums.cpp.inc
                  -gen-enum-defs)

# Each directory with a Passes.td gets `register<Directory>Passes()`.
file(GLOB pass_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */Passes.td)
foreach(pass_file IN LISTS pass_files)
  get_filename_component(group ${pass_file} DIRECTORY)
  omp_simt_tablegen(${pass_file} ${group}/Passes.h.inc -gen-pass-decls
                    -name=${group})
endforeach()

get_property(generated DIRECTORY PROPERTY OMP_SIMT_GENERATED)
add_custom_target(OmpSimtGenerated DEPENDS ${generated})
