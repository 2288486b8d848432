"""Times the package's own share of a cached launch: python_launch.py [--gpu].

By default the driver is the simulator with a `cuLaunchKernel` that does
nothing, so the time is ours alone. With --gpu it includes the real driver's.
"""

import argparse
import functools
import json
import statistics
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

BATCHES, CALLS = 31, 500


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
    """The time includes our own export, which stands in for the other library's."""

    def __init__(self, array: omp_simt.DeviceArray) -> None:
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def idle_device() -> omp_simt.Device:
    with tempfile.TemporaryDirectory() as directory:
        library, simulator = Path(directory, "idle.so"), LIBRARIES / "simulator"
        link = ["-Wl,--no-as-needed", str(simulator / "libcuda.so.1"), f"-Wl,-rpath,{simulator}"]
        command = ["clang-22", "-shared", "-o", str(library), *link, "-xc", "-"]
        subprocess.run(command, input=b"int cuLaunchKernel(void) { return 0; }", check=True)
        return omp_simt.Device(str(library), 0, None)


def microseconds(call: Callable[[], None], device: omp_simt.Device) -> float:
    """The median over batches of this thread's CPU time per call."""
    call()
    times = []
    for _ in range(BATCHES):
        device.synchronize()
        start = time.thread_time()
        for _ in range(CALLS):
            call()
        times.append((time.thread_time() - start) / CALLS * 1e6)
    return round(statistics.median(times), 1)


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
        "DLPack, with the export": tuple(map(Packed, resident)),
        "NumPy, with the driver's allocations and copies": host,
    }
    results = {}
    for name, (a, out) in cases.items():
        results[name] = microseconds(functools.partial(row_sums, a, 2.0, out), device)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
