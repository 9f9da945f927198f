"""The verdict on one pair of programs, from tests and from the solver."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from ....core.errors import Error
from ..search import Search
from ..smt import Answer
from .claims import failures, memory_of
from .program import Input, Program
from .trial import LENGTHS, Difference, Finding, Trial, draw, python_value

_STEPS = 10_000_000
"""What z3 may spend on a pair, in its own measure: a few seconds."""
_TRIALS, _FEWEST_TRIALS, _OPERATIONS_TRIED = 1000, 8, 150_000


@dataclass(frozen=True)
class Comparison:
    """The verdict on one pair. `str()` gives what `rr-equiv` prints."""

    name: str
    verdict: Literal["equal", "different", "unknown"]
    reason: str = ""
    inputs: dict[str, Any] = field(default_factory=dict)
    """Those that show a difference: parameters, arguments and ids by name, and what was loaded from memory."""
    tested: int = 0
    """On how many inputs the two were seen to agree."""

    def __str__(self) -> str:
        heading = f"@{self.name}: {self.verdict}{self.reason and ': '}{self.reason}"
        return "\n  ".join([heading, *(f"{name} = {value}" for name, value in self.inputs.items())])

    def __bool__(self) -> bool:
        """Whether the two are proved equal."""
        return self.verdict == "equal"


def _shared_inputs(before: Program, after: Program) -> dict[str, Input]:
    """With the promises of the first program, which makes none of an input that it lacks."""

    def aspects(program: Program) -> dict[str, object]:
        return {
            "workgroup sizes": program.workgroup_size,
            "parameters": [program.inputs[key].type for key in program.parameters],
            "results": [result.type for result in program.results],
        } | {f"types of {key}": program.inputs[key].type for key in before.inputs if key in after.inputs}

    for (what, old), new in zip(aspects(before).items(), aspects(after).values()):
        if old != new:
            raise Error(f"cannot compare @{before.name} with @{after.name}: their {what} are {old} and {new}")
    return before.inputs | {
        key: _unknown_before(key, new) for key, new in after.inputs.items() if key not in before.inputs
    }


def _unknown_before(key: str, promise: Input) -> Input:
    """The range of an id, or of the wave size, is the hardware's."""
    is_declared = key.startswith(('"', "register"))
    return promise.unpromised() if is_declared else promise


class Judge:
    """Gathers evidence. Each method stops at the first difference that is sure, and does nothing after one."""

    def __init__(self, before: Program, after: Program) -> None:
        self.before, self.after, self.inputs = before, after, _shared_inputs(before, after)
        self.runs_alone = before.runs_alone and after.runs_alone
        self._tested, self._is_proved = 0, False
        self._sure: Finding | None = next(self._stronger_promises(), None)
        self._doubtful: Finding | None = None

    @property
    def is_settled(self) -> bool:
        return self._is_proved or self._sure is not None

    def weigh(self, findings: Iterable[Finding]) -> None:
        for finding in () if self.is_settled else findings:
            if finding.difference is None:
                self._tested += 1
            elif finding.difference.doubt:
                self._doubtful = self._doubtful or finding
            else:
                self._sure = finding
                return

    def test_work_items(self, share: float = 1) -> None:
        """Runs single work-items on edge and random inputs. `share` scales their number."""
        if self.runs_alone:
            size = len(self.before.nodes()) + len(self.after.nodes())
            count = max(_FEWEST_TRIALS, int(share * min(_TRIALS, _OPERATIONS_TRIED // (size + 1))))
            self.weigh(self._findings(_random_trials(self.inputs, count)))

    def prove(self, effort: float) -> None:
        # `assume_noalias` speaks of all that a launch accesses, which claims on one work-item cannot check.
        if self.is_settled or any(expr.op == "assume_noalias" for expr in self.after.nodes()):
            return
        search = Search(budget=int(effort * _STEPS))
        for failure in failures(self.before, self.after, self.inputs):
            model = search.satisfy(failure)
            if isinstance(model, dict) and self.runs_alone:
                rng = Random(0)
                values = {key: model.get((key, ()), draw(promise, rng, 8)) for key, promise in self.inputs.items()}
                self.weigh(self._findings([Trial(values, memory_of(model), rng, 8)]))
            if model is not Answer.IMPOSSIBLE:
                return
        self._is_proved = True

    def verdict(self) -> Comparison:
        name, tested = self.before.name, self._tested
        match self._sure or (None if self._is_proved else self._doubtful):
            case Finding(Difference(text, ""), inputs):
                return Comparison(name, "different", text, inputs, tested)
            case Finding(Difference(text, doubt), inputs):
                return Comparison(name, "unknown", f"{text}, but {doubt}", inputs, tested)
        if self._is_proved:
            return Comparison(name, "equal", tested=tested)
        if not tested:
            return Comparison(name, "unknown", "not proved, and no input was found on which the code before is defined")
        reason = f"not proved, only tested: they agree on {tested} edge and random inputs"
        return Comparison(name, "unknown", reason, tested=tested)

    def _stronger_promises(self) -> Iterator[Finding]:
        for key, new in self.after.inputs.items():
            old, step = self.inputs[key], self.inputs[key].multiple_of
            least, greatest = -(-old.low // step) * step, old.high // step * step
            difference = Difference(f"after, {key} is promised more than it was before")
            if new.noalias and not old.noalias:
                yield Finding(difference, {})
            for value in (least, min(least + step, greatest), greatest):
                if not new.admits(value):
                    yield Finding(difference, {key: value})

    def _findings(self, trials: Iterable[Trial]) -> Iterator[Finding]:
        for trial in trials:
            difference = trial.compare(self.before, self.after)
            if trial.is_defined:
                yield Finding(difference, self._shown(trial) if difference else {})

    def _shown(self, trial: Trial) -> dict[str, Any]:
        used = {expr.key for each in (self.before, self.after) for expr in each.nodes() if not expr.args}
        keys = [key for key in self.inputs if key in used or not key.startswith(("workitem_id", "workgroup_id"))]
        names = self.before.parameters
        return {
            names.get(key, key): python_value(trial.inputs[key], self.inputs[key].type) for key in keys
        } | trial.loaded


def _random_trials(inputs: Mapping[str, Input], count: int) -> Iterator[Trial]:
    rng = Random(0)
    for index in range(count):
        longest = LENGTHS[index % len(LENGTHS)]
        yield Trial({key: draw(promise, rng, longest) for key, promise in inputs.items()}, {}, rng, longest)
