"""Runs the bundle's execution tests on the GPU, and prints a table."""

import argparse
import ctypes
import json
import os
import re
import subprocess
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from harness import Failure
from harness.job import Job

BUNDLE = Path(__file__).parent.parent
MAX_REPORT_CHARACTERS = 2000


def replay(directory, prefix):
    """Gives the job's name, its seconds, and what went wrong, if anything."""
    job = Job.load(directory)
    name = f"{directory.parent.relative_to(BUNDLE / 'tests')} #{directory.name}"
    if job.lanes:
        name += f" lanes={job.lanes}"
    start, problem = time.monotonic(), None
    try:
        job.run(prefix)
    except Failure as failure:
        problem = str(failure)
    except Exception:
        problem = traceback.format_exc()
    return name, time.monotonic() - start, problem


def run_tests(options, prefix):
    directories = [
        job.parent
        for job in sorted(BUNDLE.glob("tests/**/job.json"))
        if re.search(options.filter, str(job.parent.relative_to(BUNDLE / "tests")))
    ]
    if not directories:
        sys.exit("error: no test matches")
    problems = {}
    print(f"{'result':8}{'seconds':>7}  test")
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, seconds, problem in pool.map(replay, directories, repeat(prefix)):
            if problem or not options.quiet:
                print(f"{'FAIL' if problem else 'pass':8}{seconds:7.1f}  {name}", flush=True)
            if problem:
                problems[name] = problem
    passed = len(directories) - len(problems)
    for name in json.loads((BUNDLE / "not-built.json").read_text()):
        if re.search(options.filter, name):
            problems[name] = "did not build when the bundle was made"
    for name, problem in problems.items():
        print(f"\n--- {name}\n{problem[:MAX_REPORT_CHARACTERS]}")
    print(f"\n{passed} passed, {len(problems)} failed")
    return not problems


def link_driver():
    """libomptarget opens libcuda.so, a name that not every driver installation has."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    link = BUNDLE / "lib/libcuda.so"
    link.unlink(missing_ok=True)
    link.symlink_to(re.search(r"/.*libcuda\.so.*", Path("/proc/self/maps").read_text())[0])
    return True


def main():
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regex for the tests' names")
    parser.add_argument("-j", "--jobs", type=int, default=min(len(os.sched_getaffinity(0)), 12))
    parser.add_argument("-q", "--quiet", action="store_true", help="list only the failures")
    parser.add_argument("--simulator", metavar="SIMT_SIM", help="run on the simulator instead")
    parser.add_argument(
        "--bench", nargs=argparse.REMAINDER, help="run the benchmark instead, with these arguments"
    )
    options = parser.parse_args()

    has_driver = not options.simulator and link_driver()
    if options.bench is not None:
        bench = BUNDLE / "bench/run"
        if not bench.exists():
            sys.exit("error: this bundle was made without the benchmark")
        os.execv(bench, [bench, *options.bench])
    if options.simulator:
        print("On the simulator")
        prefix = [os.path.abspath(options.simulator), "--"]
    elif has_driver:
        query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
        print("On", subprocess.run(query, stdout=subprocess.PIPE, text=True).stdout.strip())
        prefix = []
    else:
        sys.exit("error: there is no NVIDIA driver here; --simulator runs without one")
    sys.exit(not run_tests(options, prefix))


if __name__ == "__main__":
    main()
