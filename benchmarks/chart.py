"""The chart of the three modelled measures."""

from pathlib import Path
from statistics import geometric_mean

import matplotlib
from matplotlib.figure import Figure

from .generated_code import MEASURES, Results

_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "fixed", "font.size": 9}
_COLOURS = ("#3b76af", "#d9822b", "#5a9e6f")
_BAR = 0.27


def draw(results: Results, path: Path) -> None:
    """For each series, a bar for the geometric mean of each measure, and a dot for each kernel. As SVG."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((7.5, 1.2 + 0.5 * len(results)), layout="constrained")
        panel = figure.subplots()
        for offset, (measure, colour) in enumerate(zip(MEASURES, _COLOURS), start=-1):
            ratios = [[outcome.ratio(measure) for outcome in outcomes.values()] for outcomes in results.values()]
            heights = [row + offset * _BAR for row in range(len(results))]
            panel.barh(heights, [geometric_mean(each) for each in ratios], _BAR, color=colour, label=measure)
            for height, each in zip(heights, ratios):
                panel.plot(each, [height] * len(each), ".", color="#222222", markersize=2)
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_yticks(range(len(results)), [f"{each.kernels}\n{each.rival}, {each.target}" for each in results])
        panel.invert_yaxis()
        figure.suptitle("Modelled cost over the other compiler's: lower is better, and a dot is a kernel")
        figure.legend(loc="outside lower center", ncols=len(MEASURES), frameon=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
