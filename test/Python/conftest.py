import numpy as np
import pytest

import omp_simt


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_SIMT_CACHE_DIR", str(tmp_path / "cache"))
    earlier = omp_simt.set_device("simulator")
    yield
    omp_simt.set_device(earlier)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def run():
    """Launches under the simulator's checks and a random schedule, on three teams."""

    def launch(kernel, *arguments, **options):
        with omp_simt.simulate(check=True, seed=1, instruction_limit=10**7) as simulation:
            kernel.options(**{"teams": 3} | options)(*arguments)
        return simulation.launches[0]

    return launch


@pytest.fixture
def agree(run):
    """Compares a launch with the kernel's function, run as plain Python."""

    def compare(kernel, *arguments, rtol=0, **options):
        def copies():
            return [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]

        expected, actual = copies(), copies()
        with np.errstate(all="ignore"):
            kernel.function(*expected)
        counts = run(kernel, *actual, **options)
        for got, wanted in zip(actual, expected, strict=True):
            if rtol:
                np.testing.assert_allclose(got, wanted, rtol=rtol)
            else:
                np.testing.assert_array_equal(got, wanted)
        changed = (not np.array_equal(a, b) for a, b in zip(arguments, expected, strict=True))
        assert any(changed), "the reference changed nothing"
        return counts

    return compare
