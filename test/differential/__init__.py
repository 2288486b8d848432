"""Differential testing: random kernels against a sequential reference."""
