// Clang gives some storage two entries in a launch. libomptarget then finds it
// present at the second, and leaves out the copies that this one asks for.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_CLANGMAPS_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_CLANGMAPS_H

#include "Libomptarget.h"

#include <vector>

namespace omp_simt {

/// The map types with which all copies are made; none if they are right.
std::vector<int64_t> repairMapTypes(const omptarget::KernelArguments &launch);

/// For a closure's `this`, Clang gives the member's address, not its value.
void repairCapturedThis(const omptarget::KernelArguments &launch);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_CLANGMAPS_H
