# RUN: %pytest %s
"""PyTorch and CuPy on a GPU. Elsewhere, only our own arrays take these tests."""

import contextlib
import types

import numpy as np
import pytest

import omp_simt as simt
from omp_simt import kernel, openmp


@kernel
def add(x, y):
    with openmp("teams distribute parallel for"):
        for i in range(y.shape[0]):
            with openmp("simd"):
                for j in range(y.shape[1]):
                    y[i, j] += x[i, j]


@kernel
def count_slowly(a, steps):
    for _ in range(steps):
        with openmp("atomic"):
            a[0, 0] += 1


@pytest.fixture(params=["omp_simt", "torch", "cupy"])
def library(request):
    if request.param == "omp_simt":
        return types.SimpleNamespace(
            make=simt.to_device, adopt=lambda a: a, read=np.asarray, stream=contextlib.nullcontext
        )
    if simt.get_device().kind != "gpu":
        pytest.skip("needs a GPU")
    module = pytest.importorskip(request.param)
    if request.param == "cupy":
        return types.SimpleNamespace(
            make=module.asarray,
            adopt=module.from_dlpack,
            read=lambda a: (a + 0).get(),
            stream=lambda: module.cuda.Stream(non_blocking=True),
        )

    @contextlib.contextmanager
    def stream():
        with module.cuda.stream(side := module.cuda.Stream()):
            yield side

    return types.SimpleNamespace(
        make=lambda a: module.from_numpy(a).cuda(),
        adopt=module.from_dlpack,
        read=lambda a: (a + 0).cpu().numpy(),
        stream=stream,
    )


def test_their_arrays_in_place(library):
    x = np.arange(3 * 40, dtype="f4").reshape(40, 3)
    y = library.make(np.ones((3, 80), "f4"))
    add(library.make(x).T, y[:, ::2])
    np.testing.assert_array_equal(library.read(y)[:, ::2], x.T + 1)
    assert (library.read(y)[:, 1::2] == 1).all()


def test_our_arrays_in_their_hands(library):
    ours = simt.to_device(np.ones((2, 2), "i4"))
    theirs = library.adopt(ours)
    add(np.ones((2, 2), "i4"), theirs)
    assert ours.numpy().sum() == library.read(theirs).sum() == 8


@pytest.mark.parametrize("explicit", [False, True])
def test_work_is_ordered_with_their_stream(library, explicit):
    steps = 2_000_000 if simt.get_device().kind == "gpu" else 10
    with library.stream() as stream:
        a, b = library.make(np.zeros((1, 1), "i4")), library.make(np.zeros((1, 1), "i4"))
        add(a, b)
        count_slowly.options(stream=stream)(a, steps)
        add.options(stream=stream if explicit else None)(a, b)
        count_slowly.options(stream=stream if explicit else None)(b, steps)
        assert library.read(b)[0, 0] == 2 * steps
