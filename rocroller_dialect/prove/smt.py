"""The one place that calls z3. Queries are SMT-LIB text, which is far quicker to build than z3's Python objects."""

import re
from collections.abc import Iterable
from enum import Enum, auto

import z3

_VALUE = re.compile(r"\(define-fun (\w+) \(\) (?:Int|\(_ BitVec \d+\))\s+(?:\((-) )?([#\d]\w*)\)")


class Answer(Enum):
    IMPOSSIBLE = auto()
    UNKNOWN = auto()


class Solver:
    """Has a context of its own and counts steps, not time, so that the same queries always get the same answers."""

    def __init__(self) -> None:
        self._context = z3.Context()
        self._answers: dict[tuple[str, int], dict[str, int] | Answer] = {}

    def check(self, lines: Iterable[str], tactics: tuple[str, ...], steps: int) -> dict[str, int] | Answer:
        """Values for the declared constants under which the assertions hold. No `tactics` is z3's general solver."""
        key = "\n".join(lines), steps
        if key not in self._answers:
            context = self._context
            solver = z3.Then(*tactics, ctx=context).solver() if tactics else z3.SimpleSolver(ctx=context)
            solver.set("rlimit", steps)
            solver.from_string(key[0])
            result = solver.check()
            if result == z3.sat:
                values = _VALUE.findall(solver.model().sexpr())
                self._answers[key] = {name: int(sign + digits.replace("#", "0"), 0) for name, sign, digits in values}
            elif solver.reason_unknown() == "interrupted from keyboard":
                raise KeyboardInterrupt
            else:
                self._answers[key] = Answer.IMPOSSIBLE if result == z3.unsat else Answer.UNKNOWN
        return self._answers[key]
