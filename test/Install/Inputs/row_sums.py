import numpy as np

import omp_simt
from omp_simt import kernel, openmp


@kernel
def row_sums(a, out):
    with openmp("teams distribute parallel for"):
        for i in range(a.shape[0]):
            s = 0.0
            with openmp("simd reduction(+:s)"):
                for j in range(a.shape[1]):
                    s += a[i, j]
            out[i] = s


sums = np.empty(3)
row_sums(np.arange(12.0).reshape(3, 4), sums)
print(omp_simt.__file__, sums, sep="\n")
