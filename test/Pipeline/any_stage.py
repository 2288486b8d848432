"""The IR after each pass can be printed, read back and compiled to the same PTX."""

# RUN: %pytest %s

import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parent / "Inputs" / "row_sums.mlir"


def run(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True)


def opcodes(ptx):
    return sorted(re.findall(r"^\t(?:@!?%p\d+ )?([a-z][\w.]*)", ptx, re.MULTILINE))


def test_every_stage_compiles_alike(tmp_path):
    expected = opcodes(run("simt-translate", "--mlir-to-ptx", SOURCE).stdout)
    assert "shfl.sync.bfly.b32" in expected
    run(
        "simt-opt",
        "--omp-simt-to-nvvm",
        "--mlir-print-ir-after-all",
        "--mlir-print-ir-after-change",
        f"--mlir-print-ir-tree-dir={tmp_path}",
        SOURCE,
    )
    stages = sorted(tmp_path.rglob("*.mlir"))
    assert len(stages) >= 8
    for stage in stages:
        assert opcodes(run("simt-translate", "--mlir-to-ptx", stage).stdout) == expected, stage.name
