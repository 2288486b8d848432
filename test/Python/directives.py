# RUN: %pytest %s
"""Directives and clauses, run under the simulator's checks."""

import numpy as np
import pytest

import omp_simt as simt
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


@pytest.mark.parametrize("lanes", [None, 1, 8])
def test_row_sums(agree, rng, lanes):
    a = rng.integers(-9, 9, (21, 70)).astype("f4")
    agree(row_sums, a, np.zeros(21, "f4"), lanes=lanes)


@pytest.mark.simulator
def test_lanes_share_the_work_and_the_grid_fits_the_loop():
    a, out = np.ones((8, 640)), np.zeros(8)
    with simt.simulate() as simulation:
        row_sums(a, out)
        row_sums.options(lanes=1)(a, out)
    wide, narrow = simulation.launches
    assert wide["local_accesses"] == 0
    assert wide["global_sectors"] < narrow["global_sectors"] / 3
    assert wide["grid"][0] * wide["block"][0] == 8 * 32


LOOPS = [
    "simd simdlen(4) aligned(a: 8) nontemporal(a) order(concurrent)",
    "simd if(n > 100) safelen(16)",
    "parallel for schedule(static, 3) num_threads(n // 10)",
    "parallel for schedule(nonmonotonic: dynamic, 2) if(parallel: n > 1) proc_bind(close)",
    "parallel for simd schedule(guided)",
    "parallel loop",
    "teams distribute dist_schedule(static, 4) num_teams(2)",
    "teams distribute simd",
    "teams loop thread_limit(5)",
    "target teams distribute parallel for simd map(tofrom: a) default(none) shared(a, n)",
]


@pytest.mark.parametrize("directive", LOOPS)
def test_loop_directives(agree, directive):
    text = f"{directive} collapse(2) reduction(+: total) lastprivate(last, j)"

    @kernel
    def loop(a, n, out):
        total, last, j = 5, -1, -1
        with openmp(text):
            for i in range(n, 0, -3):
                for j in range(a.shape[1]):
                    last = i * j
                    if j == 1:
                        continue
                    a[i, j] += 1
                    total += a[i, j]
        out[0], out[1], out[2] = total, last, j

    agree(loop, np.arange(41 * 5).reshape(41, 5), 40, np.zeros(3, int))


@pytest.mark.parametrize("dtype", ["i1", "u4", "f8"])
def test_reduction_operators(agree, rng, dtype):
    @kernel
    def reduce(a, out):
        product, low, high = a[0], a[0], a[0]
        every, some, both, either, odd = True, False, -1, 0, 0
        with openmp(
            "teams distribute parallel for simd reduction(*: product) reduction(min: low) "
            "reduction(max: high) reduction(&&: every) reduction(or: some) "
            "reduction(&: both) reduction(|: either) reduction(^: odd)"
        ):
            for i in range(len(a)):
                product *= a[i] if i % 16 == 0 else a.dtype.type(1)
                low, high = min(low, a[i]), max(high, a[i])
                every, some = every and a[i] > 3, some or a[i] == 6
                both &= int(a[i])
                either |= int(a[i])
                odd ^= int(a[i])
        out[0], out[1], out[2], out[3], out[4] = product, low, high, every, some
        out[5], out[6], out[7] = both, either, odd

    agree(reduce, rng.integers(4, 8, 70).astype(dtype), np.zeros(8))


def test_reductions_of_separate_constructs(agree):
    @kernel
    def pi(n, out):
        step, total = 1 / n, 0.0
        with openmp("target"):  # noqa: SIM117
            with openmp("teams reduction(+: total)"):
                with openmp("distribute parallel for reduction(+: total)"):
                    for i in range(n):
                        total += 4 / (1 + ((i + 0.5) * step) ** 2)
        out[0] = total * step

    agree(pi, 1000, np.zeros(1), rtol=1e-13)


def test_code_after_teams_runs_once(agree):
    @kernel
    def after(a):
        with openmp("teams distribute parallel for"):
            for i in range(1, len(a)):
                a[i] = a[0] + i
        a[0] += a[-1]

    agree(after, np.zeros(500))


def test_array_reduction(agree, rng):
    @kernel
    def histogram(keys, bins):
        with openmp("teams distribute parallel for reduction(+: bins[:4])"):
            for i in range(len(keys)):
                bins[keys[i]] += 1

    agree(histogram, rng.integers(0, 4, 300), np.arange(6))


def test_private_firstprivate_and_linear(agree):
    @kernel
    def sharing(out):
        scratch, base, position = 0, 7, 3
        with openmp("parallel for private(scratch) firstprivate(base) lastprivate(base)"):
            for i in range(10):
                scratch = 2 * i
                out[0, i] = scratch + base
                if i == 9:
                    base += 1
        with openmp("simd linear(position: 2)"):
            for i in range(37):
                out[1, position] = i
                position += 2
        out[2, 0], out[2, 1] = position, base

    agree(sharing, np.zeros((3, 80), int))


@pytest.mark.parametrize("kind", ["inclusive", "exclusive"])
def test_scan(agree, rng, kind):
    is_inclusive, scan = kind == "inclusive", f"scan {kind}(total)"

    @kernel
    def prefix(a, out):
        total = 0
        with openmp("simd reduction(inscan, +: total)"):
            for i in range(len(a)):
                if is_inclusive:
                    total += a[i]
                else:
                    out[i] = total
                openmp(scan)
                if is_inclusive:
                    out[i] = total
                else:
                    total += a[i]
        out[-1] = total

    agree(prefix, rng.integers(0, 9, 45), np.zeros(46, int))


def test_ordered(agree):
    @kernel
    def append(out):
        count = 0
        with openmp("parallel for ordered schedule(static, 1) num_threads(3)"):
            for i in range(10):
                with openmp("ordered"):
                    out[count] = i
                    count += 1
        with openmp("simd"):
            for i in range(45):
                with openmp("ordered simd"):
                    out[count] = i
                    count += 1

    agree(append, np.zeros(55, int))


def test_threads_of_a_team(run):
    @kernel
    def team(out):
        with openmp("teams num_teams(2) thread_limit(6)"):
            row = out[simt.omp_get_team_num()]
            tile, total = np.empty(4, np.int32), 0
            with openmp("parallel num_threads(4)"):
                me, seed = simt.omp_get_thread_num(), 0
                tile[me] = 10 * me
                with openmp("barrier"):
                    pass
                with openmp("single copyprivate(seed)"):
                    seed = 100
                row[me] = tile[-1 - me] + seed
                with openmp("critical(sum)"):
                    total += me
                with openmp("master"):
                    row[4] = simt.omp_get_num_threads()
                with openmp("masked filter(2)"):
                    row[5] = me
                    openmp("flush")
                with openmp("for nowait"):
                    for i in range(6, 8):
                        row[i] = simt.omp_get_num_teams()
            row[8] = total

    run(team, out := np.zeros((2, 9), int))
    assert out.tolist() == [[130, 120, 110, 100, 4, 2, 2, 2, 6]] * 2


def test_sections_and_tasks(run):
    @kernel
    def parts(out):
        total, kept = 1, 5
        with openmp("parallel sections reduction(+: total)"):
            with openmp("section"):
                total += 10
            with openmp("section"):
                total += 100
        with openmp("task"):
            kept += 1
            out[1] = kept
        openmp("taskwait")
        out[0], out[2] = total, kept

    run(parts, out := np.zeros(3, int))
    assert out.tolist() == [111, 6, 5]


def test_atomics(run):
    @kernel
    def atomics(cells, weights, tickets):
        with openmp("teams distribute parallel for simd"):
            for i in range(len(tickets)):
                with openmp("atomic"):
                    weights[i % 2] += 0.5
                with openmp("atomic update seq_cst"):
                    cells[0] = max(cells[0], i)
                with openmp("atomic capture"):
                    ticket = cells[1]
                    cells[1] = 1 + cells[1]
                with openmp("atomic write"):
                    cells[2] = 9
                with openmp("atomic read"):
                    seen = cells[2]
                tickets[ticket] = seen

    cells, weights, tickets = np.zeros(3, "i4"), np.zeros(2, "f4"), np.zeros(100, int)
    run(atomics, cells, weights, tickets)
    assert (cells.tolist(), weights.tolist(), set(tickets)) == ([99, 100, 9], [25, 25], {9})


def test_lane_ops(run):
    @kernel(lanes=8)
    def lanes(a, out):
        with openmp("simd"):
            for i in range(len(a)):
                r = out[i]
                r[0], r[1] = simt.lane_id(), simt.group_width()
                r[2], r[3] = simt.ballot(a[i] % 3 == 0), simt.vote_any(a[i] > 9)
                r[4] = simt.last_lane(a[i] < 3)
                r[5], r[6] = simt.shuffle_xor(a[i] / 2, 1), simt.shuffle_idx(a[i], 2)

    run(lanes, np.arange(12), out := np.zeros((12, 7)))
    rounds = [(0b01001001, False, 2), (0b0010, True, -1)]
    expected = [[i % 8, 8, *rounds[i // 8], (i ^ 1) / 2, i // 8 * 8 + 2] for i in range(12)]
    assert out.tolist() == expected
