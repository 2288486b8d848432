// Names the device and copies within it, for the timer to measure.

#include "Driver.h"

using namespace omp_simt::bench;

int main() {
  char name[256];
  check(cuDeviceGetName(name, sizeof name, device()));
  constexpr size_t kBytes = size_t{1} << 29;
  Buffer from(kBytes), to(kBytes);
  from.fill(0x5a);
  for (int step = 0; step < 21; ++step)
    from.copyTo(to);
  std::printf("%zu %s\n", 2 * kBytes, name);
}
