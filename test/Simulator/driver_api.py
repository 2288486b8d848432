# RUN: %run-program --no-check -- %python %s %S/Inputs/cuda_driver.py
"""The driver API's documented behaviour and error codes, which a GPU must confirm."""

import ctypes
import struct
import threading
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p

import numpy as np
from cuda_driver import (
    Module,
    allocate,
    call,
    download,
    get,
    pointers_to,
    run_tests,
    start,
    status,
    upload,
)

HEADER = b".version 8.3\n.target sm_90\n.address_size 64\n"
KERNELS = b"""
.visible .global .align 4 .u32 table[3] = {7, 8};
.visible .entry add(.param .u64 to, .param .u8 small, .param .u32 big) {
  .reg .b64 p; .reg .b32 a, b;
  ld.param.u64 p, [to]; ld.param.u8 a, [small]; ld.param.u32 b, [big];
  add.u32 a, a, b; red.add.u32 [p], a;
}
.visible .entry idle() { ret; }
.visible .entry exact() .reqntid 33 { ret; }
.visible .entry bounded() .maxntid 8, 8 { ret; }
"""
CALLER = b"""
.extern .func (.param .u32 r) answer();
.visible .entry ask(.param .u64 to) {
  .reg .b64 p; .reg .b32 a; .param .u32 r;
  call (r), answer, (); ld.param.u32 a, [r]; ld.param.u64 p, [to]; st.u32 [p], a;
}
"""
CALLEE = b"%s .func (.param .u32 r) answer() { st.param.u32 [r], %d; ret; }"


def expect(wanted, function, *arguments):
    got = status(function, *arguments)
    assert got == wanted, f"{function}{arguments} gave {got}, not {wanted}"


def word(pointer):
    return download(pointer, np.zeros(1, np.int32))[0]


def launch(wanted, name, grid=(1, 1, 1), block=(1, 1, 1), shared=0, stream=None, values=()):
    parameters = pointers_to(values) if values else None
    shape = (*grid, *block, shared)
    expect(wanted, "cuLaunchKernel", module.kernel(name), *shape, stream, parameters, None)


def add_to(pointer, amount, stream=None):
    launch("SUCCESS", "add", stream=stream, values=[pointer, ctypes.c_uint8(0), c_int(amount)])


def test_devices():
    count = get(c_int, "cuDeviceGetCount").value
    expect("INVALID_DEVICE", "cuDeviceGet", byref(c_int()), count)
    expect("INVALID_VALUE", "cuDeviceGetAttribute", byref(c_int()), 9999, 0)
    limits = {1: 1024, 4: 64, 5: 2**31 - 1, 6: 65535, 8: 49152, 10: 32, 39: 2048, 75: 9}
    limits |= {81: 233472, 82: 65536, 97: 232448, 106: 32, 111: 1024}
    assert {key: get(c_int, "cuDeviceGetAttribute", key, 0).value for key in limits} == limits


def test_contexts():
    other = get(c_void_p, "cuCtxCreate_v2", 0, 0)
    assert get(c_void_p, "cuCtxGetCurrent").value == other.value
    assert get(c_size_t, "cuCtxGetLimit", 0).value == 1024
    call("cuCtxSetLimit", 0, c_size_t(4096))
    assert get(c_size_t, "cuCtxGetLimit", 0).value == 4096
    assert get(c_void_p, "cuCtxPopCurrent_v2").value == other.value
    assert get(c_size_t, "cuCtxGetLimit", 0).value == 1024
    call("cuCtxPushCurrent_v2", other)
    call("cuCtxDestroy_v2", other)
    assert get(c_void_p, "cuCtxGetCurrent").value == context.value


def test_memory():
    expect("INVALID_VALUE", "cuMemAlloc_v2", byref(c_uint64()), c_size_t(0))
    expect("OUT_OF_MEMORY", "cuMemAlloc_v2", byref(c_uint64()), c_size_t(2**40))
    pointer = upload(np.arange(8, dtype=np.int16))
    inside = c_uint64(pointer.value + 4)
    assert pointer.value % 256 == 0
    expect("INVALID_VALUE", "cuMemFree_v2", inside)
    expect("INVALID_VALUE", "cuMemcpyHtoD_v2", inside, bytes(13), c_size_t(13))
    call("cuMemsetD2D16_v2", pointer, c_size_t(8), 9, c_size_t(1), c_size_t(2))
    call("cuMemcpyDtoD_v2", inside, pointer, c_size_t(4))
    assert download(pointer, np.zeros(8, np.int16)).tolist() == [9, 1, 9, 1, 9, 5, 6, 7]
    size = c_size_t()
    base = get(c_uint64, "cuMemGetAddressRange_v2", byref(size), inside)
    assert (base.value, size.value) == (pointer.value, 16)
    assert get(c_int, "cuPointerGetAttribute", 2, inside).value == 2
    call("cuMemFree_v2", pointer)
    expect("INVALID_VALUE", "cuMemFree_v2", pointer)
    expect("INVALID_VALUE", "cuPointerGetAttribute", byref(c_int()), 2, byref(size))


def test_memory_that_the_host_shares():
    pinned = get(c_uint64, "cuMemAllocHost_v2", c_size_t(4))
    managed = get(c_uint64, "cuMemAllocManaged", c_size_t(4), 1)
    own = np.zeros(1024, np.int32)
    call("cuMemHostRegister_v2", c_void_p(own.ctypes.data), c_size_t(own.nbytes), 2)
    for pointer in (pinned, managed, c_uint64(own.ctypes.data)):
        value = c_int.from_address(pointer.value)
        value.value = 40
        add_to(pointer, 2)
        call("cuCtxSynchronize")
        assert value.value == 42
    call("cuMemHostUnregister", c_void_p(own.ctypes.data))
    call("cuMemFreeHost", pinned)
    call("cuMemFree_v2", managed)


def test_modules():
    assert download(module.variable("table"), np.ones(3, np.int32)).tolist() == [7, 8, 0]
    out = byref(c_void_p())
    expect("NOT_FOUND", "cuModuleGetFunction", out, module.handle, b"absent")
    expect("NOT_FOUND", "cuModuleGetGlobal_v2", out, None, module.handle, b"absent")
    expect("FILE_NOT_FOUND", "cuModuleLoad", out, b"/nonexistent.ptx")
    expect("INVALID_PTX", "cuModuleLoadData", out, HEADER + CALLER)
    expect(
        "INVALID_PTX",
        "cuModuleLoadData",
        out,
        HEADER.replace(b"8.3", b"8.7").replace(b"90", b"120"),
    )
    log = ctypes.create_string_buffer(500)
    options = (c_int * 2)(5, 6), (c_void_p * 2)(ctypes.addressof(log), len(log))
    expect("INVALID_PTX", "cuModuleLoadDataEx", out, HEADER + b".entry k() { x; }", 2, *options)
    assert b"line 4" in log.value


def test_linking():
    state, image = c_void_p(), c_void_p()
    call("cuLinkCreate_v2", 0, None, None, byref(state))
    for part in (CALLEE % (b".weak", 1), CALLER, CALLEE % (b".visible", 42)):
        text = HEADER + part + b"\0"
        call("cuLinkAddData_v2", state, 1, text, c_size_t(len(text)), b"part", 0, None, None)
    call("cuLinkComplete", state, byref(image), byref(c_size_t()))
    linked = Module(image)
    call("cuLinkDestroy", state)
    out = np.zeros(1, np.int32)
    linked.run("ask", 1, 1, out)
    assert out == 42


def test_arguments():
    kernel, offset, size = module.kernel("add"), c_size_t(), c_size_t()
    call("cuFuncGetParamInfo", kernel, c_size_t(2), byref(offset), byref(size))
    assert (offset.value, size.value) == (12, 4)
    expect("INVALID_VALUE", "cuFuncGetParamInfo", kernel, c_size_t(3), byref(offset), byref(size))
    total = upload(np.zeros(1, np.int32))
    buffer = ctypes.create_string_buffer(struct.pack("QBI", total.value, 200, 1000), 64)
    extra = (c_void_p * 5)(1, ctypes.addressof(buffer), 2, ctypes.addressof(size), 0)
    for size.value, wanted in ((16, "SUCCESS"), (64, "LAUNCH_OUT_OF_RESOURCES")):
        expect(wanted, "cuLaunchKernel", kernel, 2, 1, 1, 3, 1, 1, 0, None, None, extra)
    assert word(total) == 6 * 1200
    launch("INVALID_VALUE", "add")


def test_launch_limits():
    for block in ((0, 1, 1), (1025, 1, 1), (1, 1, 65), (33, 32, 1)):
        launch("INVALID_VALUE", "idle", block=block)
    for grid in ((0, 1, 1), (2**31, 1, 1), (1, 65536, 1)):
        launch("INVALID_VALUE", "idle", grid=grid)
    launch("SUCCESS", "idle", block=(4, 4, 64), shared=49152)
    launch("INVALID_VALUE", "idle", shared=49153)
    expect("INVALID_VALUE", "cuFuncSetAttribute", module.kernel("idle"), 8, 232449)
    call("cuFuncSetAttribute", module.kernel("idle"), 8, 232448)
    launch("SUCCESS", "idle", shared=232448)


def test_launch_bounds():
    launch("SUCCESS", "exact", block=(33, 1, 1))
    launch("INVALID_VALUE", "exact", block=(32, 1, 1))
    launch("SUCCESS", "bounded", block=(64, 1, 1))
    launch("INVALID_VALUE", "bounded", block=(65, 1, 1))


def test_occupancy():
    def blocks(threads, shared):
        function = "cuOccupancyMaxActiveBlocksPerMultiprocessor"
        return get(c_int, function, module.kernel("add"), threads, c_size_t(shared)).value

    assert [blocks(1, 0), blocks(129, 0), blocks(1024, 0), blocks(32, 40000)] == [32, 12, 2, 5]
    block, arguments = c_int(), (module.kernel("add"), None, c_size_t(0), 0)
    grid = get(c_int, "cuOccupancyMaxPotentialBlockSize", byref(block), *arguments)
    assert (grid.value, block.value) == (2 * get(c_int, "cuDeviceGetAttribute", 16, 0).value, 1024)


def test_streams_and_events():
    first, second = (get(c_void_p, "cuStreamCreate", 1) for _ in range(2))
    begin, end, untimed = (get(c_void_p, "cuEventCreate", flags) for flags in (0, 0, 2))
    total = get(c_uint64, "cuMemAllocHost_v2", c_size_t(4))
    value, seen = c_int.from_address(total.value), []
    value.value = 0
    call("cuEventRecord", begin, first)
    expect("INVALID_HANDLE", "cuEventElapsedTime", byref(c_float()), begin, end)
    add_to(total, 5, first)
    call("cuEventRecord", untimed, first)
    call("cuStreamWaitEvent", second, untimed, 0)
    callback = ctypes.CFUNCTYPE(None, c_void_p)(lambda _: seen.append(value.value))
    call("cuLaunchHostFunc", second, callback, None)
    call("cuEventRecord", end, second)
    call("cuStreamSynchronize", second)
    assert seen == [5] and get(c_float, "cuEventElapsedTime", begin, end).value >= 0
    expect("INVALID_HANDLE", "cuEventElapsedTime", byref(c_float()), begin, untimed)
    call("cuStreamDestroy_v2", first)


def test_host_threads():
    total, without_context = upload(np.zeros(1, np.int32)), []

    def work():
        without_context.append(status("cuMemAlloc_v2", byref(c_uint64()), c_size_t(4)))
        call("cuCtxSetCurrent", context)
        stream = get(c_void_p, "cuStreamCreate", 1)
        for _ in range(50):
            add_to(total, 1, stream)
            call("cuMemFree_v2", allocate(64))
        call("cuStreamSynchronize", stream)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert without_context == ["INVALID_CONTEXT"] * 4 and word(total) == 200


expect("NOT_INITIALIZED", "cuDeviceGetCount", byref(c_int()))
expect("INVALID_VALUE", "cuInit", 1)
context = start()
module = Module(HEADER + KERNELS)
run_tests(globals())
