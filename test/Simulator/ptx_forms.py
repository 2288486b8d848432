# RUN: %run-program -- %python %s %S/Inputs/cuda_driver.py %S/Inputs/forms.ptx
"""Runs the rarer forms of declarations, operands and calls."""

import sys
from pathlib import Path

import cuda_driver
import numpy as np

cuda_driver.start()
out = np.zeros(11, np.int32)
cuda_driver.Module(Path(sys.argv[2]).read_bytes()).run("forms", 1, 1, out)
np.testing.assert_array_equal(out, [5, 30, -20, 5, 7, 6, 10, 99, 5, 22, 73])
