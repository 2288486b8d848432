"""Builds and measures the benchmark's programs, and writes JSON, tables and a chart."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from . import chart, measure, resources, tables
from .catalogue import BUILDS, CASES, FORMAT_VERSION, Figures, Results

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--build", type=Path, help="the build directory; a bundle needs none")
    parser.add_argument("--bundle", type=Path, help="only fill this directory, for a GPU host")
    parser.add_argument("--out", type=Path, help="for the results (default: beside the programs)")
    parser.add_argument("--gpu-results", type=Path, help="takes times from this bench.json")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--builds", nargs="+", choices=BUILDS, default=list(BUILDS))
    parser.add_argument("--steps", type=int, default=15, choices=range(1, 1000), metavar="N")
    return parser.parse_args()


def read_gpu_results(path: Path, results: Results) -> Figures:
    stored = json.loads(path.read_text())
    if stored.get("version") != FORMAT_VERSION or not stored.get("gpu"):
        raise ValueError(f"{path} has no GPU times of format version {FORMAT_VERSION}")
    for case, builds in results.items():
        for build, figures in builds.items():
            figures |= stored["results"].get(case, {}).get(build, {})
    gpu: Figures = stored["gpu"]
    return gpu


def build_programs(build: Path, builds: list[str]) -> Path:
    targets = [f"bench-{name}" for name in (*builds, "tools")]
    if subprocess.run(["ninja", "-C", build, *targets]).returncode:
        raise measure.MeasurementError("cannot build the programs, which need nvcc and gfortran")
    return build.resolve() / "bench/programs"


def fill_bundle(programs: Path, bundle: Path) -> None:
    shutil.copytree(programs, bundle / "programs", dirs_exist_ok=True)
    (bundle / "bench").mkdir(exist_ok=True)
    for module in HERE.glob("*.py"):
        shutil.copy(module, bundle / "bench")
    script = bundle / "run"
    script.write_text('#!/bin/sh\nPYTHONPATH=$(dirname "$0") exec python3 -P -m bench "$@"\n')
    script.chmod(0o755)


def measure_all(options: argparse.Namespace, programs: Path) -> tuple[Results, Figures | None]:
    results: Results = {case: {build: {} for build in options.builds} for case in options.cases}
    gpu = driver = None
    if options.gpu_results:
        gpu = read_gpu_results(options.gpu_results, results)
    elif driver := measure.find_driver():
        gpu = measure.describe_gpu(driver, programs)
    elif not options.build:
        raise measure.MeasurementError("there is no GPU, and no --build with the simulator")

    for build in options.builds:
        print(f"Measuring {BUILDS[build]}", file=sys.stderr)
        cases = [case for case in results if build != "gcc" or CASES[case].gcc_compiles]
        program, found = programs / build, []
        # GCC's code is spread over modules that the driver links at run time.
        if options.build and build != "gcc":
            routines = resources.assemble(programs.parent / "ptxas", program.with_suffix(".ptx"))
            # Both triads are one CUDA kernel.
            routines.setdefault("triad_simd", routines["triad"])
            found.append({case: routines[CASES[case].routine] for case in cases})
        if options.build and cases:
            found.append(measure.count(options.build / "bin/simt-sim", program, cases))
        if driver and cases:
            found.append(measure.time(driver, program, cases, options.steps))
        for figures in found:
            for case in cases:
                results[case][build] |= figures[case]
    return results, gpu


def main() -> int:
    options = parse_arguments()
    try:
        programs = HERE.parent / "programs"
        if options.build:
            programs = build_programs(options.build, options.builds)
        if options.bundle:
            fill_bundle(programs, options.bundle)
            return 0
        results, gpu = measure_all(options, programs)
    except (measure.MeasurementError, OSError, ValueError) as error:
        sys.exit(f"bench: {error}")
    out = options.out or programs.parent
    out.mkdir(parents=True, exist_ok=True)
    stored = {"version": FORMAT_VERSION, "gpu": gpu, "results": results}
    (out / "bench.json").write_text(json.dumps(stored, indent=1) + "\n")
    report = tables.report(results, gpu)
    (out / "bench.md").write_text(report)
    chart.draw(results, gpu, out / "bench.svg")
    print(report, f"Written to {out}: bench.json, bench.md, bench.svg", sep="\n")
    return any(build != "gcc" for _, build in tables.wrong_results(results))


sys.exit(main())
