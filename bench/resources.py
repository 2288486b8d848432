"""What NVIDIA's assembler makes of each kernel."""

import re
import tempfile
from pathlib import Path

from .catalogue import Figures
from .measure import run

SASS_INSTRUCTION_BYTES = 16
PTXAS_REPORT = re.compile(
    r"Compiling entry function '(\w+)'.*?(\d+) bytes stack frame, (\d+) bytes spill stores"
    r".*?Used (\d+) registers",
    re.DOTALL,
)


def routine_of(kernel: str) -> str:
    outlined = re.fullmatch(r"__omp_offloading_[0-9a-f]+_[0-9a-f]+_(\w+)_l\d+", kernel)
    return outlined[1] if outlined else kernel


def assemble(ptxas: Path, ptx: Path) -> dict[str, Figures]:
    """Registers, local memory and code size by routine."""
    [arch] = re.findall(r"^\.target (\w+)", ptx.read_text(), re.MULTILINE)
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        report = "\n".join(run([ptxas, "-v", f"-arch={arch}", ptx, "-o", cubin.name]))
        sections = "\n".join(run(["readelf", "--sections", "--wide", cubin.name]))
    sizes = dict(re.findall(r"\] \.text\.(\w+) +PROGBITS +\w+ \w+ (\w+)", sections))
    return {
        routine_of(kernel): {
            "registers": int(registers),
            "frame_bytes": int(frame),
            "spill_bytes": int(spills),
            "sass_instructions": int(sizes[kernel], 16) // SASS_INSTRUCTION_BYTES,
        }
        for kernel, frame, spills, registers in PTXAS_REPORT.findall(report)
    }
