"""Our code beside the other compiler's, in the three modelled measures."""

from collections.abc import Mapping, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from .contest import Contest, Figures, best_figures, measure, our_build
from .tables import progress, table

MEASURES = ("cycles", "time", "loaded")


class Outcome(NamedTuple):
    ours: Figures
    theirs: Figures

    def ratio(self, figure: str) -> float:
        return float(getattr(self.ours, figure) / getattr(self.theirs, figure))


class Series(NamedTuple):
    """Some contests on one target."""

    kernels: str
    rival: str
    target: str


Results = Mapping[Series, Mapping[str, Outcome]]


def measure_all(contests: Sequence[Contest], target: str, hoist: bool = True) -> dict[str, Outcome]:
    """Raises an `Error` if anyone's code gives a wrong result."""
    return {
        contest.name: Outcome(
            measure(contest, our_build(contest, target, hoist), target),
            best_figures(contest, contest.rivals(target), target),
        )
        for contest in progress(contests, target)
    }


def summary_table(results: Results) -> str:
    def summary(outcomes: Mapping[str, Outcome], figure: str) -> str:
        ratios = [outcome.ratio(figure) for outcome in outcomes.values()]
        return f"{geometric_mean(ratios):.2f}" + f" ({max(ratios):.2f})" * (len(ratios) > 1)

    rows = (
        [series.kernels, series.rival, series.target, *(summary(outcomes, figure) for figure in MEASURES)]
        for series, outcomes in results.items()
    )
    return table(["geometric mean (worst kernel)", "ours over", "on", *MEASURES], rows)


def kernel_tables(results: Results) -> str:
    def cell(outcome: Outcome, figure: str) -> str:
        return f"{getattr(outcome.ours, figure)} / {getattr(outcome.theirs, figure)} = {outcome.ratio(figure):.2f}"

    return "\n\n".join(
        table(
            [f"{series.target}: ours / {series.rival}", *Figures._fields],
            ([name, *(cell(outcome, figure) for figure in Figures._fields)] for name, outcome in outcomes.items()),
        )
        for series, outcomes in results.items()
    )
