"""Runs two programs on one work-item's inputs with the exact evaluator, and says how they differ."""

import math
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from ....core.datatypes import UI64, Type
from ....core.operators import APPROXIMATE
from ....core.semantics import floats
from ....core.semantics.scalar import compute
from ....graph.expr import Expr
from ....graph.nodes import Access, Load, PositionalArg, Select, Store
from ...evaluator.buffer import alignment
from .program import Input, Program

LENGTHS = (64, 64, 32, 12, 64, 6, 3, 1)
"""How many bits the integers of a trial have at most. Small ones get past the bounds checks of kernels."""
_NAN_IS_FREE = "a NaN's payload is free"
_SEES_BITS = ("reinterpret", "concatenate")
_SPECIAL_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan)


class Difference(NamedTuple):
    text: str
    doubt: str = ""
    """Why the programs might agree all the same."""


class Finding(NamedTuple):
    """What one test showed, and its inputs."""

    difference: Difference | None
    inputs: dict[str, Any]


class _UndefinedError(Exception):
    """A program has no meaning on these inputs. The argument is a `Difference`."""


def python_value(value: int, t: Type) -> Any:
    if t.is_vector:
        return [python_value(element, t.inner) for element in t.split(value)]
    return floats.decode(value, t) if t.is_float else value


def draw(promise: Input, rng: Random, longest: int) -> int:
    """A value that keeps a promise: at an edge, near a power of two, or of up to `longest` bits."""
    t, low, high, step = promise.type, promise.low, promise.high, promise.multiple_of
    if t.is_vector:
        return t.join([draw(Input(t.inner, t.inner.min, t.inner.max), rng, longest) for _ in range(t.count)])
    if t.is_float:
        numbers = [rng.choice(_SPECIAL_FLOATS), rng.uniform(-4, 4), rng.uniform(-1, 1) * 2.0 ** rng.randint(-30, 30)]
        return rng.choice([*(floats.encode(number, t) for number in numbers), rng.getrandbits(t.bits)])
    if t.is_pointer:
        step = math.lcm(step, 256)
        # In the trials with the smallest numbers, all pointers are one.
        return (rng.getrandbits(47) if longest > 3 else 1 << 40) // step * step
    power = 1 << rng.randint(0, min(longest, t.bits))
    sizes = [rng.randrange(power), rng.randrange(power), power + rng.randint(-1, 1)]
    value = rng.choice([*sizes, -rng.choice(sizes) * t.is_signed])
    if longest >= t.bits and rng.random() < 0.4:
        value = rng.choice([low, high, low + 1, high - 1, rng.randint(low, high)])
    first, last = -(-low // step), high // step
    return (first + (value // step - first) % (last - first + 1)) * step


class Trial:
    """`memory` has the bytes that were there at the start. Those that it lacks are made up when they are read."""

    def __init__(self, inputs: Mapping[str, int], memory: dict[int, int], rng: Random, longest: int) -> None:
        self.inputs, self.memory, self.rng, self.longest = inputs, memory, rng, longest
        self.is_defined = True
        """Whether the first program has a meaning here, once `compare` has run."""
        self.loaded: dict[str, Any] = {}
        """What the first program found in memory."""
        self._elsewhere: dict[tuple[Any, ...], int] = {}

    def from_other_lanes(self, expr: Expr, args: list[int | None]) -> int:
        """A made-up result, which is the same for the same operands."""
        made_up = draw(Input(expr.type, expr.type.min, expr.type.max), self.rng, self.longest)
        return self._elsewhere.setdefault((expr.op, expr.attrs[:-1], expr.type, *args), made_up)

    def compare(self, before: Program, after: Program) -> Difference | None:
        try:
            first = _Run(before, self)
        except _UndefinedError:
            self.is_defined = False
            return None
        try:
            second = _Run(after, self)
        except _UndefinedError as error:
            (reason,) = error.args
            return Difference(f"after, {reason.text}", reason.doubt or first.doubt)
        differences = list(_differences(first, second))
        return min(differences, key=lambda difference: bool(difference.doubt), default=None)


class _Written(NamedTuple):
    time: int
    byte: int
    of_nan: bool
    doubt: str
    store: str


class _Run:
    """A value's *doubt* says why another value would be right too. It spreads to what is computed from it."""

    def __init__(self, program: Program, trial: Trial) -> None:
        self._program, self._trial = program, trial
        self.doubt = ""
        """Why other addresses might be touched."""
        self.read: set[int] = set()
        self.written: dict[int, list[_Written]] = {}
        self._reached_by: dict[int, Expr] = {}
        self.values: dict[Expr, int | None] = {}
        self.doubts: dict[Expr, str] = {}
        for expr in program.nodes():
            self.values[expr] = self._value(expr)
        for condition in program.conditions:
            if self.values[condition] is None:
                raise _UndefinedError(Difference("the condition of a branch is undefined", self._doubt_of(condition)))
        self.results = program.results

    def _doubt_of(self, *exprs: Expr) -> str:
        return next((self.doubts[expr] for expr in exprs if expr in self.doubts), "")

    def _value(self, expr: Expr) -> int | None:
        if not expr.args:
            return self._trial.inputs[expr.key] if expr.value is None else expr.value
        if isinstance(expr, Load):
            return self._load(expr)
        if isinstance(expr, Store):
            self._store(expr)
            return None
        args = [self.values[arg] for arg in expr.args]
        sources = (expr.condition, expr.then if args[0] else expr.otherwise) if isinstance(expr, Select) else expr.args
        if doubt := _freedom(expr, args) or (self.doubts and self._doubt_of(*sources)):
            self.doubts[expr] = doubt
        if _is_across_lanes(expr):
            return None if None in args else self._trial.from_other_lanes(expr, args)
        return compute(expr.op, expr.type, args, [arg.type for arg in expr.args], expr.attrs)

    def _bytes(self, access: Access) -> range:
        """The addresses that an access touches."""
        parts = access.condition, access.pointer, access.index
        condition, base, index = (self.values[part] for part in parts)
        self.doubt = self.doubt or self._doubt_of(*(parts[:1] if condition == 0 else parts))
        if condition == 0:
            return range(0)
        if base is None or index is None or condition is None:
            raise _UndefinedError(Difference("the address or the condition of an access is undefined", self.doubt))
        t = access.pointer.type.inner
        start = UI64.wrap(base + index * t.size)
        if start % alignment(t):
            raise _UndefinedError(Difference(f"the access at {start:#x} is not aligned", self.doubt))
        for address in range(start, start + t.size):
            self._check_aliasing(address, access.pointer)
        return range(start, start + t.size)

    def _check_aliasing(self, address: int, pointer: Expr) -> None:
        both = self._reached_by.setdefault(address, pointer), pointer
        keys = {each.key for each in both if isinstance(each, PositionalArg)}
        if len(keys) == 2 and any(self._program.inputs[key].noalias for key in keys):
            raise _UndefinedError(Difference(f"two pointers reach {address:#x}, though one is noalias", self.doubt))

    def _load(self, load: Load) -> int | None:
        t, trial, addresses = load.type, self._trial, self._bytes(load)
        if doubt := self.doubt or ("" if addresses else self._doubt_of(load.otherwise)):
            self.doubts[load] = doubt
        if not addresses:
            return self.values[load.otherwise]
        self.read.update(addresses)
        fresh = draw(Input(t, t.min, t.max), trial.rng, trial.longest)
        initial = value = 0
        for k, address in enumerate(addresses):
            byte = trial.memory.setdefault(address, fresh >> 8 * k & 255)
            initial |= byte << 8 * k
            if earlier := [written for written in self.written.get(address, ()) if written.time < load.attrs[0]]:
                byte = earlier[-1].byte
                if doubt := earlier[-1].doubt or (_NAN_IS_FREE if earlier[-1].of_nan else ""):
                    self.doubts[load] = doubt
            value |= byte << 8 * k
        trial.loaded.setdefault(f"{t} at {addresses.start:#x}", python_value(t.wrap(initial), t))
        return t.wrap(value)

    def _store(self, store: Store) -> None:
        value, t, addresses = self.values[store.stored], store.stored.type, self._bytes(store)
        doubt = self._doubt_of(store.stored)
        if not addresses:
            return
        if value is None:
            reason = f"an undefined value is stored at {addresses.start:#x}"
            raise _UndefinedError(Difference(reason, doubt or self.doubt))
        text, elements = f"stores {python_value(value, t)} at {addresses.start:#x}", t.split(value)
        for k, address in enumerate(addresses):
            of_nan = t.scalar.bits >= 8 and _is_nan(elements[k // t.scalar.size], t.scalar)
            written = _Written(store.attrs[0], value >> 8 * k & 255, of_nan, doubt, text)
            self.written.setdefault(address, []).append(written)


def _is_across_lanes(expr: Expr) -> bool:
    return expr.is_convergent and expr.op != "to_scalar"


def _freedom(expr: Expr, args: list[int | None]) -> str:
    """Why the same operands might give another result."""
    if _is_across_lanes(expr):
        return f"{expr.op} depends on other lanes, whose values were made up"
    if expr.op in APPROXIMATE:
        return f"{expr.op} is only approximate"
    if expr.op in ("min", "max") and expr.type.scalar.is_float and None not in args:
        zeros = {0, 1 << (expr.type.scalar.bits - 1)}
        if any(set(pair) == zeros for pair in zip(*(expr.type.split(arg or 0) for arg in args))):
            return f"the sign of {expr.op}(0, -0) is free"
    if expr.op in _SEES_BITS:
        for operand, value in zip(expr.args, args):
            if value and any(_is_nan(element, operand.type.scalar) for element in operand.type.split(value)):
                return _NAN_IS_FREE
    return ""


def _is_nan(value: int, t: Type) -> bool:
    return t.is_float and math.isnan(floats.decode(value, t))


def _are_alike(a: int, b: int, t: Type) -> bool:
    return all(x == y or (_is_nan(x, t.scalar) and _is_nan(y, t.scalar)) for x, y in zip(t.split(a), t.split(b)))


def _differences(first: _Run, second: _Run) -> Iterator[Difference]:
    for index, (before, after) in enumerate(zip(first.results, second.results)):
        a, b, t = first.values[before], second.values[after], before.type
        if a is not None and (b is None or not _are_alike(a, b, t)):
            found = "undefined" if b is None else python_value(b, t)
            text = f"result {index} is {python_value(a, t)} before, and {found} after"
            yield Difference(text, first.doubts.get(before) or second.doubts.get(after, ""))
    doubt = first.doubt or second.doubt
    for address in sorted({*first.written, *second.written}):
        old, new = (run.written[address][-1] if address in run.written else None for run in (first, second))
        told = (written.store if written else f"leaves {address:#x} alone" for written in (old, new))
        if old is None or new is None:
            yield Difference("before, it {}; after, it {}".format(*told), doubt)
        elif old.byte != new.byte and not (old.of_nan and new.of_nan):
            yield Difference("before, it {}; after, it {}".format(*told), doubt or old.doubt or new.doubt)
    for address in sorted(second.read - first.read - first.written.keys()):
        yield Difference(f"after, it reads {address:#x}, which it did not touch before", doubt)
