"""Makes BUILD/gpu-bundle.tar.xz from the recorded jobs, with the libraries that they load."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness.job import libraries_of

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
LLVM = Path("/usr/lib/llvm-22")
MAX_BYTES = 58 << 20
# The host's own: its C and C++ libraries, and the driver.
HOST_LIBRARY = re.compile(r"(ld-linux|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+|cuda)\.so)")
LLVM_LIBRARY = "libLLVM.so"


def record(build, tests):
    """Gives the jobs directory of each test that has any, and the tests that do not build."""
    results = build / "record-results.json"
    results.unlink(missing_ok=True)
    parameters = ["--param", f"build={build}", "--param", "record=1"]
    subprocess.run([LLVM / "bin/lit", "-sv", *parameters, "-o", results, *tests])
    jobs, broken = {}, []
    for test in json.loads(results.read_text())["tests"]:
        name = Path(test["name"].split(" :: ")[1])
        if test["code"] == "PASS":
            jobs[name] = build / "test" / name.parent / "Output" / f"{name.name}.tmp.jobs"
        elif test["code"] != "UNSUPPORTED":
            broken.append(str(name))
    return jobs, broken


def link_llvm_part(clients, output):
    """Links what `clients` use of libLLVM from LLVM's archives: a seventh of its size."""
    undefined = subprocess.check_output(["nm", "-D", "--undefined-only", *clients], text=True)
    uses = re.findall(r"(\S+)@(LLVM_\S+)", undefined)
    exports = output.with_name("exports")
    exports.write_text(f"{uses[0][1]} {{ global: {''.join(f'{s};' for s, _ in uses)} local: *; }};")
    flags = f"-soname,{output.name},--version-script={exports},--gc-sections,--as-needed,-z,defs"
    command = ["clang++-22", "-shared", "-s", "-fuse-ld=lld", f"-Wl,{flags}", "-o", output]
    command += [f"-Wl,-u,{symbol}" for symbol, _ in uses]
    command += [*LLVM.glob("lib/libLLVM*.a"), "-lz", "-l:libzstd.so.1", "-l:libz3.so.4"]
    subprocess.run(command, check=True)
    exports.unlink()


def add_libraries(libraries, directory):
    directory.mkdir()
    by_name = {Path(path).name: Path(path) for path in libraries}
    if gomp := by_name.get("libgomp.so.1"):
        # libgomp opens it by name.
        by_name |= {path.name: path for path in gomp.parent.glob("libgomp-plugin-nvptx.so.1")}
    if llvm := next((name for name in by_name if name.startswith(LLVM_LIBRARY)), None):
        for path in libraries_of(by_name.pop(llvm)):
            by_name.pop(Path(path).name, None)
        link_llvm_part(by_name.values(), directory / llvm)
        by_name |= {Path(path).name: Path(path) for path in libraries_of(directory / llvm)}
    for name, path in by_name.items():
        if not HOST_LIBRARY.match(name):
            shutil.copy(path, directory / name)
    # libomp and libomptarget open each other by these names.
    for library in directory.glob("libomp*.so.*"):
        (directory / (library.name.split(".")[0] + ".so")).symlink_to(library.name)


def add_bench(build, directory):
    """Gives the libraries of its programs."""
    command = [sys.executable, "-m", "bench", "--build", build, "--bundle", directory]
    subprocess.run(command, check=True, cwd=ROOT)
    programs = [p for p in directory.rglob("*") if p.is_file() and os.access(p, os.X_OK)]
    return [library for program in programs for library in libraries_of(program)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("tests", nargs="+")
    parser.add_argument("--bench", action="store_true", help="add the benchmark")
    options = parser.parse_args()
    build = options.build

    jobs, broken = record(build, options.tests)
    stage = build / "gpu-bundle"
    shutil.rmtree(stage, ignore_errors=True)
    shutil.copytree(HERE, stage / "harness", ignore=shutil.ignore_patterns("bin", "__pycache__"))
    shutil.move(stage / "harness/run", stage)
    (stage / "not-built.json").write_text(json.dumps(broken))
    (stage / "bin").mkdir()
    libraries = libraries_of(shutil.copy(build / "test/bin/kernel-runner", stage / "bin"))
    for name, directory in jobs.items():
        for job in directory.glob("*/job.json"):
            libraries += json.loads(job.read_text())["libraries"]
            shutil.copytree(job.parent, stage / "tests" / name / job.parent.name)
    if options.bench:
        libraries += add_bench(build, stage / "bench")
    add_libraries(libraries, stage / "lib")

    archive = build / "gpu-bundle.tar.xz"
    # The programs repeat one runtime library, which a large dictionary finds.
    compressor = "xz -T1 --lzma2=preset=0,dict=16MiB,mf=hc4,nice=273"
    subprocess.run(["tar", "-I", compressor, "-cf", archive, "-C", build, stage.name], check=True)
    size = archive.stat().st_size
    print(f"{archive}: {size / 2**20:.1f} MiB. On the GPU host:")
    print(f"  tar xf {archive.name} && {stage.name}/run")
    if size > MAX_BYTES:
        sys.exit(f"error: the bundle is over {MAX_BYTES >> 20} MiB")
    if broken:
        sys.exit(f"error: the bundle lacks tests that do not build: {' '.join(broken)}")


if __name__ == "__main__":
    main()
