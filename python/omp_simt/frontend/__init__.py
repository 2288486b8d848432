"""Translates Python functions to MLIR text in the `omp` dialect."""
