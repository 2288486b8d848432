"""Makes random, race-free OpenMP kernels together with their sequential results.

Each function that writes a piece of MLIR returns a closure that does the same in Python, on one
thread. No program's result depends on how many teams, threads or lanes run it.
"""
