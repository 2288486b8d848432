"""The driver API through ctypes, for tests that run on the simulator and on a GPU alike."""

import ctypes
import sys
import traceback
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

import numpy as np

library = ctypes.CDLL("libcuda.so.1")


class DriverError(Exception):
    pass


def status(function, *arguments):
    """The name of the call's result, without CUDA_ or CUDA_ERROR_."""
    name = ctypes.c_char_p()
    library.cuGetErrorName(getattr(library, function)(*arguments), byref(name))
    return name.value.decode().removeprefix("CUDA_").removeprefix("ERROR_")


def call(function, *arguments):
    if (result := status(function, *arguments)) != "SUCCESS":
        raise DriverError(result)


def get(kind, function, *arguments):
    """The value that a call writes through its first argument."""
    value = kind()
    call(function, byref(value), *arguments)
    return value


def start(device=0):
    call("cuInit", 0)
    context = get(c_void_p, "cuDevicePrimaryCtxRetain", device)
    call("cuCtxSetCurrent", context)
    return context


def allocate(size):
    return get(c_uint64, "cuMemAlloc_v2", c_size_t(size))


def upload(array):
    pointer = allocate(array.nbytes)
    call("cuMemcpyHtoD_v2", pointer, c_void_p(array.ctypes.data), c_size_t(array.nbytes))
    return pointer


def download(pointer, array):
    call("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), pointer, c_size_t(array.nbytes))
    return array


def pointers_to(values):
    return (c_void_p * len(values))(*map(ctypes.addressof, values))


def three(size):
    return (size, 1, 1) if isinstance(size, int) else size


class Module:
    def __init__(self, image):
        self.handle = get(c_void_p, "cuModuleLoadData", image)

    def kernel(self, name):
        return get(c_void_p, "cuModuleGetFunction", self.handle, name.encode())

    def variable(self, name):
        size = c_size_t()
        return get(c_uint64, "cuModuleGetGlobal_v2", byref(size), self.handle, name.encode())

    def run(self, name, grid, block, *arguments, shared=0):
        """Arrays are copied there and back, and an `int` has 32 bits."""
        buffers = {i: upload(a) for i, a in enumerate(arguments) if isinstance(a, np.ndarray)}
        values = [
            buffers.get(i, c_int(a) if isinstance(a, int) else a) for i, a in enumerate(arguments)
        ]
        shape = (*three(grid), *three(block), shared)
        call("cuLaunchKernel", self.kernel(name), *shape, None, pointers_to(values), None)
        call("cuCtxSynchronize")
        for i, pointer in buffers.items():
            download(pointer, arguments[i])
            call("cuMemFree_v2", pointer)


def run_tests(names):
    """Runs each `test_` function, and goes on after a failure: a GPU run should show them all."""
    failed = False
    for name, test in list(names.items()):
        try:
            if name.startswith("test_"):
                test()
        except (AssertionError, DriverError):
            failed = True
            traceback.print_exc()
    sys.exit(failed)
