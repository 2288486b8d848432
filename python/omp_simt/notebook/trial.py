"""Launches that leave the caller's arrays as they were."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import to_device
from ..devices import Device
from ..errors import ArgumentError
from ..jit import Kernel, Specialization
from ..launch import Launch, LaunchOptions
from ..transfers import read
from ..views import pack_address


def on_host(kernel: Kernel, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The bound arguments, with a host copy of each device array."""
    if not isinstance(kernel, Kernel):
        raise ArgumentError(f"expected a function with @kernel, but got {kernel!r}")
    bound = kernel._bind(arguments, {})
    launch = Launch(bound, kernel._names, LaunchOptions())
    for view in launch.resident:
        launch.device._native.synchronize(view.stream or 0)
    return tuple(
        read(view, launch.device) if any(view is other for other in launch.resident) else given
        for given, view in zip(bound, launch.values, strict=True)
    )


def run_on_copies(
    kernel: Kernel, arguments: tuple[Any, ...], trace: NDArray[np.int64] | None = None
) -> tuple[Specialization, Device]:
    """`arguments` come from `on_host`. Only the `trace`, if any, is copied back."""
    launch = Launch(arguments, kernel._names, kernel._options)
    specialization = kernel._specialize(launch)
    if trace is None:
        specialization.run(launch, copy_back=False)
        return specialization, launch.device
    # Tracing must not change the compiler's choice of lanes.
    traced = kernel.options(lanes=specialization.loaded.lanes)._specialize(launch, traced=True)
    records = to_device(trace, launch.device)
    traced.run(launch, copy_back=False, trailer=pack_address(records._view.address))
    trace[:] = records.numpy()
    return traced, launch.device
