"""`check_equivalence`: pairs up functions and kernels, and gives each pair a verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ....core.errors import Error, suggest
from ....ops.parsing import as_module
from ..search import Search
from ..smt import Answer, require_z3
from .claims import failures, memory_of
from .program import Input, Program, definitions, read_program
from .trial import Trial, draw, python_value

_STEPS = 10_000_000
"""What z3 may spend on a pair, in its own measure: a few seconds."""
_TRIALS, _FEWEST_TRIALS, _OPERATIONS_TRIED = 1000, 8, 150_000
_LENGTHS = (64, 64, 32, 12, 64, 6, 3, 1)
"""How many bits the integers of a trial have at most. Small ones get past the bounds checks of kernels."""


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


def check_equivalence(
    before: str | ModuleOp,
    after: str | ModuleOp | None = None,
    *,
    before_name: str | None = None,
    after_name: str | None = None,
    effort: float = 1,
) -> list[Comparison]:
    """Whether `after` may stand for `before`: wherever `before` is defined, `after` is defined and the same.

    Each function and kernel is compared with the one of its name, unless names are given or each side has just one.
    With no `after`, the pair is the two in `before`. `effort` scales how long the solver tries. Needs z3.
    """
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not 0 < effort <= 10_000:
        raise Error(f"effort must be above 0 and at most 10000, not {effort!r}")
    require_z3()
    firsts = definitions(as_module(before))
    seconds = firsts if after is None else definitions(as_module(after))
    pairs = _pairs(firsts, seconds, before_name, after_name)
    programs = [(_find(firsts, first, "before"), _find(seconds, second, "after")) for first, second in pairs]
    return [_compare(first, second, effort) for first, second in programs]


def _pairs(
    firsts: dict[str, Operation], seconds: dict[str, Operation], first: str | None, second: str | None
) -> list[tuple[str, str]]:
    if not firsts:
        raise Error("there is no function or kernel to compare")
    if firsts is seconds:
        rest = [name for name in firsts if name not in (first, second)]
        if (first is None or second is None) and len(firsts) != 2:
            raise Error(f"a single file must have two functions, or both must be named: it has {len(firsts)}")
        return [(rest[0] if first is None else first, rest[-1] if second is None else second)]
    if first is None and second is None and len(firsts) > 1:
        return [(name, name) for name in firsts]
    if first is None:
        first = second if second is not None and len(firsts) > 1 else next(iter(firsts))
    return [(first, second if second is not None else next(iter(seconds)) if len(seconds) == 1 else first)]


def _find(found: dict[str, Operation], name: str, side: str) -> Program:
    if name not in found:
        raise Error(f"the code {side} has no function or kernel @{name}{suggest(str(name), found)}")
    return read_program(name, found[name])


def _shared_inputs(before: Program, after: Program) -> dict[str, Input]:
    def aspects(program: Program) -> dict[str, object]:
        return {
            "workgroup sizes": program.workgroup_size,
            "parameters": [program.inputs[key].type for key in program.parameters],
            "results": [result.type for result in program.results],
        } | {f"types of {key}": program.inputs[key].type for key in before.inputs if key in after.inputs}

    for (what, old), new in zip(aspects(before).items(), aspects(after).values()):
        if old != new:
            raise Error(f"cannot compare @{before.name} with @{after.name}: their {what} are {old} and {new}")
    return {key: before.inputs.get(key) or after.inputs[key] for key in before.inputs | after.inputs}


def _random_trials(inputs: Mapping[str, Input], size: int) -> Iterator[Trial]:
    rng = Random(0)
    for index in range(max(_FEWEST_TRIALS, min(_TRIALS, _OPERATIONS_TRIED // (size + 1)))):
        longest = _LENGTHS[index % len(_LENGTHS)]
        yield Trial({key: draw(promise, rng, longest) for key, promise in inputs.items()}, {}, rng, longest)


def _compare(before: Program, after: Program, effort: float) -> Comparison:
    inputs = _shared_inputs(before, after)
    tested, doubtful = 0, None

    def judge(trial: Trial) -> Comparison | None:
        nonlocal tested, doubtful
        difference = trial.compare(before, after)
        if difference is None:
            tested += trial.is_defined
            return None
        shown = {before.parameters.get(k, k): python_value(trial.inputs[k], inputs[k].type) for k in inputs}
        if not difference.doubt:
            return Comparison(before.name, "different", difference.text, shown | trial.loaded, tested)
        reason = f"{difference.text}, but {difference.doubt}"
        doubtful = (
            Comparison(before.name, "unknown", reason, shown | trial.loaded, tested) if doubtful is None else doubtful
        )
        return None

    for trial in _random_trials(inputs, len(before.nodes()) + len(after.nodes())):
        if (found := judge(trial)) is not None:
            return found
    search = Search(budget=int(effort * _STEPS))
    for failure in failures(before, after, inputs):
        model = search.satisfy(failure)
        if isinstance(model, dict):
            rng = Random(0)
            values = {key: model.get((key, ()), draw(promise, rng, 8)) for key, promise in inputs.items()}
            if (found := judge(Trial(values, memory_of(model), rng, 8))) is not None:
                return found
        if model is not Answer.IMPOSSIBLE:
            reason = f"not proved, only tested: they agree on {tested} edge and random inputs"
            return Comparison(before.name, "unknown", reason, tested=tested) if doubtful is None else doubtful
    return Comparison(before.name, "equal", tested=tested)
