import ctypes

first, second = (ctypes.CDLL(name).cuInit for name in ("libcuda.so.1", "libcuda.so"))
assert ctypes.cast(first, ctypes.c_void_p).value == ctypes.cast(second, ctypes.c_void_p).value
