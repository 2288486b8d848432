"""Runs the benchmark's programs: counts on the simulator, times on a GPU."""

import ctypes
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .catalogue import Figures

COUNTS = ("warp_instructions", "global_sectors", "local_accesses", "atomics", "barriers")
WARM_UP_STEPS = 2


class MeasurementError(Exception):
    pass


def run(command: Sequence[object], **environment: str) -> list[str]:
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {"OMP_TARGET_OFFLOAD": "mandatory"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise MeasurementError(
            f"{command[0]} ended with status {done.returncode}:\n{done.stdout[-2000:]}"
        )
    return done.stdout.splitlines()


def count(simulator: Path, program: Path, cases: Sequence[str]) -> dict[str, Figures]:
    with tempfile.NamedTemporaryFile(suffix=".json") as stats:
        lines = run([simulator, "--stats", stats.name, "--", program, "small", 1, *cases])
        launches = json.loads(Path(stats.name).read_text())["launches"]
    if len(launches) != len(cases):
        raise MeasurementError(f"{program} launched {len(launches)} kernels, not {len(cases)}")
    right = {line.split()[0] for line in lines if " right " in line}
    return {
        case: {"right_on_simulator": case in right} | {key: launch[key] for key in COUNTS}
        for case, launch in zip(cases, launches, strict=True)
    }


def find_driver() -> Path | None:
    """The file of the CUDA driver, if it has a GPU."""
    try:
        if ctypes.CDLL("libcuda.so.1").cuInit(0) != 0:
            return None
    except OSError:
        return None
    mappings = Path("/proc/self/maps").read_text().splitlines()
    return Path(next(line for line in mappings if "/libcuda.so" in line).split(maxsplit=5)[5])


def run_timed(driver: Path, command: Sequence[object]) -> list[tuple[str, Figures]]:
    """Each line that the program prints, with the times of the launches before it."""
    timer = Path(str(command[0])).with_name("timer.so")
    with tempfile.TemporaryDirectory() as libraries:
        Path(libraries, "libdriver.so").symlink_to(driver)
        Path(libraries, "libcuda.so").symlink_to(timer)
        Path(libraries, "libcuda.so.1").symlink_to(timer)
        search = filter(None, [libraries, os.environ.get("LD_LIBRARY_PATH")])
        lines = run(command, LD_LIBRARY_PATH=":".join(search))
    reports = []
    times: list[float] = []
    for line in lines:
        if line.startswith("milliseconds "):
            times.append(float(line.split()[1]))
        elif times:
            settled = times[WARM_UP_STEPS:]
            figures = {"median_ms": statistics.median(settled), "all_ms": settled}
            reports.append((line, figures))
            times = []
    return reports


def time(driver: Path, program: Path, cases: Sequence[str], steps: int) -> dict[str, Figures]:
    results = {}
    for line, figures in run_timed(driver, [program, "large", WARM_UP_STEPS + steps, *cases]):
        case, verdict, size = line.split()
        results[case] = figures | {"right_on_gpu": verdict == "right", "bytes": int(size)}
    if list(results) != list(cases):
        raise MeasurementError(f"{program} launched kernels only for {list(results)}")
    return results


def describe_gpu(driver: Path, programs: Path) -> Figures:
    [(line, figures)] = run_timed(driver, [programs / "copy_bandwidth"])
    size, name = line.split(maxsplit=1)
    return {"name": name, "copy_bytes_per_ms": int(size) / figures["median_ms"]}
