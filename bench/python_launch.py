"""Times the package's own share of a cached launch: python_launch.py [--gpu].

By default the driver is the simulator with launches, allocations and copies that
do nothing, so the time is ours alone. With --gpu it includes the real driver's.
"""

import argparse
import functools
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import omp_simt
from omp_simt import kernel, openmp
from omp_simt.devices import LIBRARIES

BATCHES, CALLS = 101, 200
# Only a kernel's launch record, which is not in an allocation, is really copied.
IDLE_DRIVER = b"""
#include <dlfcn.h>
static unsigned short pages;
int cuMemAlloc_v2(long *address) { *address = 4096 + 4096L * pages++; return 0; }
int cuMemFree_v2(void) { return 0; }
int cuMemcpyHtoD_v2(void) { return 0; }
int cuLaunchKernel(void) { return 0; }
int cuMemcpyDtoH_v2(void *to, long from, long bytes) {
  if (from < 1L << 32) return 0;
  return ((int (*)(void *, long, long))dlsym(RTLD_NEXT, "cuMemcpyDtoH_v2"))(to, from, bytes);
}
"""


@kernel
def row_sums(a: Any, scale: float, out: Any) -> None:
    with openmp("teams distribute parallel for"):
        for i in range(a.shape[0]):
            s = 0.0
            with openmp("simd reduction(+:s)"):
                for j in range(a.shape[1]):
                    s += a[i, j]
            out[i] = scale * s


class Foreign:
    """Another library's array, less the time that library takes to describe it."""

    def __init__(self, array: omp_simt.DeviceArray) -> None:
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__


class Packed:
    """The same through DLPack: every export is made beforehand."""

    def __init__(self, array: omp_simt.DeviceArray) -> None:
        self.capsules = [array.__dlpack__() for _ in range(BATCHES * CALLS + 1)]
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, stream: int, max_version: tuple[int, int]) -> object:
        return self.capsules.pop()


def idle_device() -> omp_simt.Device:
    with tempfile.TemporaryDirectory() as directory:
        library, simulator = Path(directory, "idle.so"), LIBRARIES / "simulator"
        link = ["-Wl,--no-as-needed", str(simulator / "libcuda.so.1"), f"-Wl,-rpath,{simulator}"]
        command = ["clang-22", "-shared", "-o", str(library), *link, "-xc", "-"]
        subprocess.run(command, input=IDLE_DRIVER, check=True)
        return omp_simt.Device(str(library), 0, None)


def microseconds(call: Callable[[], None], device: omp_simt.Device) -> float:
    """This thread's CPU time per call, in the batch that was disturbed least."""
    call()
    times = []
    for _ in range(BATCHES):
        device.synchronize()
        start = time.thread_time()
        for _ in range(CALLS):
            call()
        times.append((time.thread_time() - start) / CALLS * 1e6)
    return round(min(times), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true")
    device = omp_simt.get_device("gpu") if parser.parse_args().gpu else idle_device()
    omp_simt.set_device(device)
    host = np.ones((4, 8), np.float32), np.zeros(4, np.float32)
    resident = tuple(map(omp_simt.to_device, host))
    cases = {
        "DeviceArray": resident,
        "__cuda_array_interface__": tuple(map(Foreign, resident)),
        "DLPack": tuple(map(Packed, resident)),
        "NumPy": host,
    }
    results = {}
    for name, (a, out) in cases.items():
        results[name] = microseconds(functools.partial(row_sums, a, 2.0, out), device)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
