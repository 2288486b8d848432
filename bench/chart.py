"""The results as a chart: each build over hand-written CUDA."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from .catalogue import BUILDS, Figures, Results
from .tables import has, ratios

STYLES = {"ours": ("#0072b2", "o"), "one_lane": ("#e69f00", "s"), "gcc": ("#777777", "^")}


def draw(results: Results, gpu: Figures | None, path: Path) -> None:
    panels = {}
    if gpu:
        panels["median_ms"] = f"Time on {gpu['name']}"
    if has(results, "warp_instructions"):
        panels["warp_instructions"] = "Warp instructions on the simulator"
        panels["global_sectors"] = "Global sectors on the simulator"
    figure = Figure(figsize=(1.5 + 4.5 * len(panels), 5.2), layout="constrained")
    [row] = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    cases = list(results)
    for axes, (key, title) in zip(row, panels.items(), strict=True):
        axes.axvline(1, color="black", linewidth=1, label="CUDA by hand")
        for rank, (build, (colour, marker)) in enumerate(STYLES.items()):
            values = ratios(results, key, build, "cuda")
            heights = [cases.index(case) + 0.17 * (rank - 1) for case in values]
            axes.scatter(
                list(values.values()), heights, c=colour, marker=marker, label=BUILDS[build]
            )
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.set(title=title, xlabel="over CUDA's (lower is better)")
        axes.set_yticks(range(len(cases)), cases)
        axes.set_ylim(len(cases) - 0.5, -0.5)
        axes.grid(alpha=0.25)
        axes.set_axisbelow(True)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "bench"}):
        figure.savefig(path, metadata={"Date": None})
