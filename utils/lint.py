"""Runs the formatters and linters over the tracked sources: lint.py BUILD."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    return subprocess.check_output(command, text=True).split("\0")[:-1]


def checks(build: Path) -> dict[str, list[str]]:
    sources = tracked("*.cpp")
    typed = [file for file in tracked("*.py", "*.pyi") if not file.startswith("test/")]
    return {
        "clang-format": ["clang-format-22", "-n", "--Werror", *tracked("*.cpp", "*.h", "*.cu")],
        "ruff format": [".venv/bin/ruff", "format", "--check", "--quiet"],
        "ruff check": [".venv/bin/ruff", "check", "--quiet"],
        "mypy": [".venv/bin/mypy", *typed],
        **{f"clang-tidy {f}": ["clang-tidy-22", "--quiet", "-p", str(build), f] for f in sources},
    }


def run(name: str, command: list[str]) -> dict[str, str]:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(f"FAIL: {name}\n{done.stdout}", flush=True)
    return {"name": name, "code": "FAIL" if done.returncode else "PASS"}


def main() -> int:
    build = Path(sys.argv[1])
    commands = checks(build)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(run, commands, commands.values()))
    # In the form of lit's results.
    (build / "lint-results.json").write_text(json.dumps({"tests": results}))
    failed = sum(result["code"] == "FAIL" for result in results)
    print(f"lint: {failed} of {len(results)} checks failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
