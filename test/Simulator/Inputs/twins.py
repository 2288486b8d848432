"""Runs each kernel of a file faulty and sound: twins.py SOURCE PTX.

A kernel follows `// BLOCKS x THREADS: KIND`, and takes `sound`, 1024 zeros and 64 fresh words.
Faulty, it must give a report of that kind, which names each line marked `// here` and matches
the `// says: REGEX`. Sound, it must give none. Both hold converged and with every seed.
"""

import ctypes
import json
import re
import sys
from pathlib import Path

import cuda_driver
import numpy as np

simulator = cuda_driver.library
simulator.simtSimReports.restype = ctypes.c_char_p
simulator.simtSimSetCheck(1)
simulator.simtSimSetQuiet(1)
simulator.simtSimSetInstructionLimit(ctypes.c_uint64(10**8))
cuda_driver.start()
source = Path(sys.argv[1]).read_text()
module = cuda_driver.Module(Path(sys.argv[2]).read_bytes())


def reports_of(name, grid, block, sound, seed):
    simulator.simtSimSetSeed(seed != 0, ctypes.c_uint64(seed))
    simulator.simtSimClearReports()
    try:
        module.run(name, grid, block, sound, np.zeros(1024, np.int32), cuda_driver.allocate(256))
    except cuda_driver.DriverError:
        simulator.simtSimClearErrors()
        assert simulator.simtSimReportCount(), f"{name} failed without a report"
    return json.loads(simulator.simtSimReports())["reports"]


pattern = r"^// (\d+) x (\d+): (\S+)\n(?:// says: (.*)\n)?KERNEL\((\w+)\) {\n((?:.*\n)*?)}"
kernels = list(re.finditer(pattern, source, re.MULTILINE))
assert len(kernels) == source.count("\nKERNEL(") > 0
failed = False
for match in kernels:
    grid, block, kind, says, name, body = match.groups()
    first = source.count("\n", 0, match.start(6)) + 1
    wanted = [rf"\.cu:{n}\b" for n, line in enumerate(body.split("\n"), first) if "// here" in line]
    wanted += [
        says or "",
        rf"^{kind} in kernel {name}\n.*\n +block \(.*\) thread \(.*\) at PTX line",
    ]
    for seed in range(9):
        faulty, sound = (reports_of(name, int(grid), int(block), s, seed) for s in (0, 1))
        if sound or not any(all(re.search(w, r["text"]) for w in wanted) for r in faulty):
            failed = True
            print(f"{name} with seed {seed} should match {wanted}")
            print(*("faulty: " + r["text"] for r in faulty), sep="\n")
            print(*("sound: " + r["text"] for r in sound), sep="\n")
            break
sys.exit(failed)
