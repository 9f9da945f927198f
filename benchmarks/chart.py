"""The chart of modelled cycles."""

from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

import matplotlib
from matplotlib.figure import Figure

from .generated_code import CYCLES, CYCLES_NOT_HOISTED, Results

_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "fixed", "font.size": 9}


def draw(results: Mapping[str, Results], path: Path) -> None:
    """A panel for each target, with a bar for each kernel, as SVG."""
    first = next(iter(results.values()))
    names = sorted(first, key=lambda name: -CYCLES.of(first[name]))
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((2.2 + 2.4 * len(results), 1.3 + 0.2 * len(names)), layout="constrained")
        panels = figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0]
        for panel, (target, rows) in zip(panels, results.items()):
            ratios = [CYCLES.of(rows[name]) for name in names]
            panel.barh(names, ratios, color="#3b76af", label="rocroller-dialect")
            not_hoisted = [CYCLES_NOT_HOISTED.of(rows[name]) for name in names]
            panel.plot(not_hoisted, names, "o", color="#d9822b", markersize=3.5, label="with hoist=False")
            panel.axvline(1, color="black", linewidth=0.8, label="LLVM -O3")
            panel.set(title=f"{target}: {geometric_mean(ratios):.2f}", ymargin=0.01)
        figure.suptitle("Modelled cycles over LLVM's (lower is better), with the geometric mean")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
