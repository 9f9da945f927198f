"""The one place that calls z3. Queries are SMT-LIB text, which is far quicker to build than z3's Python objects."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import Any

from ...core.errors import Error

_VALUE = re.compile(r"\(define-fun (\w+) \(\) (?:Int|\(_ BitVec \d+\))\s+(?:\((-) )?([#\d]\w*)\)")
_STEPS_PER_CHARACTER = 3
"""z3 does not count writing and reading a query, which can take longer than solving it."""


class Answer(Enum):
    IMPOSSIBLE = auto()
    UNKNOWN = auto()


class OutOfStepsError(Exception):
    """The solver has spent its budget."""


def require_z3() -> Any:
    try:
        import z3
    except ImportError:
        raise Error("proofs need z3, which is an optional extra: pip install z3-solver") from None
    return z3


class Solver:
    """Has a context of its own and counts steps, not time, so that the same queries always get the same answers."""

    def __init__(self, budget: int) -> None:
        self._z3 = require_z3()
        self._context = self._z3.Context()
        self._budget, self._spent = budget, 0
        self._answers: dict[tuple[str, int], dict[str, int] | Answer] = {}

    def check(self, lines: Iterable[str], tactics: tuple[str, ...], steps: int) -> dict[str, int] | Answer:
        """Values for the declared constants under which the assertions hold. No `tactics` is z3's general solver."""
        key = "\n".join(lines), steps
        self._budget -= _STEPS_PER_CHARACTER * len(key[0])
        if self._spent >= self._budget:
            raise OutOfStepsError
        if key not in self._answers:
            self._answers[key] = self._ask(key[0], tactics, min(steps, self._budget - self._spent, 2**32 - 1))
        return self._answers[key]

    def _ask(self, text: str, tactics: tuple[str, ...], steps: int) -> dict[str, int] | Answer:
        z3 = self._z3
        solver = z3.Then(*tactics, ctx=self._context).solver() if tactics else z3.SimpleSolver(ctx=self._context)
        solver.set("rlimit", steps)
        solver.from_string(text)
        result = solver.check()
        self._spent = max(self._spent, getattr(solver.statistics(), "rlimit_count", 0))
        if result == z3.sat:
            values = _VALUE.findall(solver.model().sexpr())
            return {name: int(sign + digits.replace("#", "0"), 0) for name, sign, digits in values}
        if result == z3.unsat:
            return Answer.IMPOSSIBLE
        if solver.reason_unknown() == "interrupted from keyboard":
            raise KeyboardInterrupt
        return Answer.UNKNOWN
