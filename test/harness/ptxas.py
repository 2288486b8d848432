"""Has NVIDIA's assembler judge PTX."""

import os
import re
import subprocess

from harness import Failure

MODULE_START = re.compile(r"^(?=\.version \d)", re.MULTILINE)


def assemble(text):
    """Assembles each module in `text`, for the target that it names."""
    for module in MODULE_START.split(text)[1:]:
        target = re.search(r"^\s*\.target (sm_(\d+)\w*)", module, re.MULTILINE)
        # CUDA 13 reads older PTX, but makes no code for older GPUs.
        arch = target[1] if target and int(target[2]) >= 75 else "sm_75"
        command = ["ptxas", f"-arch={arch}", "--compile-only", "/dev/stdin", "-o", os.devnull]
        # ptxas reads its input twice, so it cannot be a pipe.
        with os.fdopen(os.memfd_create("ptx"), "w") as file:
            file.write(module)
            file.flush()
            done = subprocess.run(command, stdin=file, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"ptxas refuses the PTX (lines count from .version):\n{done.stderr}")
