"""`check_equivalence`: pairs up functions and kernels, and gives each pair a verdict."""

from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ....core.errors import Error, suggest
from ....core.targets import find_target
from ....ops import KernelOp
from ....ops.parsing import as_module
from ....rewrites.data_flow_tag_propagation import without_tags
from ..smt import require_z3
from .launches import function_findings, guessed_outcomes, repeat
from .program import Program, definitions
from .reader import read_program
from .trial import Finding
from .verdict import Comparison, Judge

__all__ = ["Comparison", "check_equivalence"]

_TARGETS = ("gfx950", "gfx1201", "gfx942")
"""One of each wave size, and one that has the other 8-bit floats."""
_LAUNCHES = 4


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
    check_solver(effort)
    firsts = definitions(as_module(before))
    seconds = firsts if after is None else definitions(as_module(after))
    pairs = _pairs(firsts, seconds, before_name, after_name)
    programs = [(_find(firsts, first, "before"), _find(seconds, second, "after")) for first, second in pairs]
    return [_compare(*first, *second, effort) for first, second in programs]


def check_solver(effort: float) -> None:
    """Raises an `Error` unless the solver can be given this effort."""
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not 0 < effort <= 10_000:
        raise Error(f"effort must be above 0 and at most 10000, not {effort!r}")
    require_z3()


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


def _find(found: dict[str, Operation], name: str, side: str) -> tuple[Operation, Program]:
    if name not in found:
        raise Error(f"the code {side} has no function or kernel @{name}{suggest(str(name), found)}")
    op = found[name]
    if isinstance(op, KernelOp):
        op = without_tags(op)
    return op, read_program(name, op)


def _compare(first: Operation, before: Program, second: Operation, after: Program, effort: float) -> Comparison:
    judge = Judge(before, after)
    judge.test_work_items()
    judge.prove(effort)
    needs_other_lanes = any(expr.is_convergent for program in (before, after) for expr in program.nodes())
    if needs_other_lanes or not judge.runs_alone:
        judge.weigh(_evaluated(first, second, judge))
    return judge.verdict()


def _evaluated(first: Operation, second: Operation, judge: Judge) -> Iterator[Finding]:
    for target in map(find_target, _TARGETS):
        if isinstance(first, KernelOp) and isinstance(second, KernelOp):
            yield from (repeat(outcome, second) for outcome in guessed_outcomes(first, judge.inputs, target, _LAUNCHES))
        else:
            yield from function_findings(first, second, judge.before, judge.inputs, target)
