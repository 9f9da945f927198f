"""Catches assignments that Python makes and the kernel does not.

Python runs a block once, so `x = x + 1` in a loop would not reach the next trip. No operator sees an assignment, so
the user's names are compared at the two ends of the block.
"""

import dis
import numbers
import re
from collections.abc import Iterator
from typing import Any

from ..core.errors import Error
from .caller import caller, user_frame, warn
from .recorder import with_sources
from .value import Value
from .variables import Variable, Variables

_NAME_ACCESS = re.compile(r"(LOAD|STORE)_(?:FAST|NAME|DEREF|GLOBAL)")
_DEEPEST_LIST = 3


class Names:
    """The user's names as they were when a `for` or a `with` block began."""

    def __init__(self) -> None:
        self._frame = user_frame()
        self._start = self._frame.f_lasti
        self._before = dict(self._frame.f_locals)
        self.lists = {name: _values_in(each) for name, each in self._before.items() if isinstance(each, list)}
        """The values that each plain list held."""

    def list_now(self, name: str) -> dict[tuple[int, ...], Value]:
        return _values_in(self._before[name])

    def rebound(self) -> Iterator[tuple[str, Any, Any]]:
        """Each name that now means something else, with its old meaning and its new."""
        for name, new in list(self._frame.f_locals.items()):
            old = self._before.get(name, new)
            if old is not new and not (isinstance(old, numbers.Real) and type(old) is type(new) and old == new):
                yield name, old, new

    def is_read_first(self, name: str) -> bool:
        """Whether the block reads the name before it binds it, and so expects what an earlier trip has left."""
        end = self._frame.f_lasti
        for instruction in dis.get_instructions(self._frame.f_code):
            if instruction.offset == self._start and instruction.opname == "FOR_ITER":
                end = instruction.argval
            if self._start < instruction.offset < end:
                # One instruction may access two names.
                accessed = instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)
                for access, each in zip(_NAME_ACCESS.findall(instruction.opname), accessed):
                    if each == name:
                        return bool(access == "LOAD")
        return False


def _values_in(items: list[Any], path: tuple[int, ...] = ()) -> dict[tuple[int, ...], Value]:
    found: dict[tuple[int, ...], Value] = {}
    for index, item in enumerate(items):
        if isinstance(item, Value):
            found[(*path, index)] = item
        elif isinstance(item, list) and len(path) < _DEEPEST_LIST:
            found |= _values_in(item, (*path, index))
    return found


def check_variables(names: Names) -> None:
    """A name that stood for a variable must still do so at the end of a block."""
    for name, old, new in names.rebound():
        if isinstance(old, Variable | Variables) and not isinstance(new, Variable | Variables):
            raise Error(
                f"`{name} = ...` in this block leaves the variable as it was: write `{name}.set(...)`", caller()
            )


def check_loop(names: Names) -> None:
    """Nothing but a variable may pass from one trip to the next."""
    check_variables(names)
    for name, old, _ in names.rebound():
        if not isinstance(old, Variable | Variables) and names.is_read_first(name):
            advice = f"write `{name} = k.var(...)` before the loop, and `{name}.set(...)` or `{name} += ...` in it"
            raise Error(f"Python runs this loop's body once, so no trip would see the new `{name}`: {advice}", caller())
    for name, before in names.lists.items():
        now = names.list_now(name)
        if any(_is_update(now.get(path, old), old) for path, old in before.items()):
            advice = f"write `{name} = k.var([...])` before it"
            warn(f"no trip of this loop sees what the one before put into the list `{name}`: {advice}")


def _is_update(new: Value, old: Value) -> bool:
    """Whether a list's new item is computed from its old one, or takes the place of a variable."""
    if new is old or isinstance(new, Variable):
        return False
    return isinstance(old, Variable) or any(each is old for each in with_sources([new]))
