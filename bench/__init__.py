"""The benchmark: OpenMP kernels beside hand-written CUDA and GCC."""
