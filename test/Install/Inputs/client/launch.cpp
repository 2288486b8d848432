// Launches the kernel `iota` of the PTX on standard input, and prints a sum.

#include "omp-simt/Runtime/Kernel.h"
#include "omp-simt/Runtime/StatusMacros.h"

#include <iostream>
#include <iterator>
#include <numeric>

using namespace omp_simt;

static absl::Status run(const std::string &ptx) {
  int values[100];
  OMP_SIMT_ASSIGN_OR_RETURN(driver, Driver::load());
  OMP_SIMT_ASSIGN_OR_RETURN(device, Device::open(*driver));
  OMP_SIMT_ASSIGN_OR_RETURN(module, Module::load(*device, ptx));
  OMP_SIMT_ASSIGN_OR_RETURN(kernel, module->kernel("iota"));
  OMP_SIMT_ASSIGN_OR_RETURN(buffer, device->allocate(sizeof(values)));
  DevicePointer address = buffer.address();
  void *arguments[] = {&address};
  OMP_SIMT_RETURN_IF_ERROR(kernel->launch(arguments).status());
  OMP_SIMT_RETURN_IF_ERROR(device->copyToHost(values, address, sizeof(values)));
  std::cout << "sum " << std::reduce(values, std::end(values)) << "\n";
  return absl::OkStatus();
}

int main() {
  absl::Status status = run({std::istreambuf_iterator(std::cin), {}});
  std::cout << status << "\n";
  return !status.ok();
}
