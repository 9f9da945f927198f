"""Runs two programs on one work-item's inputs with the exact evaluator, and says how they differ."""

import math
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from ....core.datatypes import UI64, Type
from ....core.semantics import floats
from ....core.semantics.scalar import compute
from ....graph.expr import Expr
from .program import Input, Program

_APPROXIMATE = ("exp", "exp2", "log2", "sqrt", "rsqrt", "rcp")
ACROSS_THE_WAVE = ("shuffle", "wave_reduce", "matrix_multiply", "scaled_matrix_multiply")
_SPECIAL_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan)


class Difference(NamedTuple):
    text: str
    doubt: str = ""
    """Why the programs might agree all the same."""


class _UndefinedError(Exception):
    """A program has no meaning on these inputs."""


def python_value(value: int, t: Type) -> Any:
    if t.is_vector:
        return [python_value(element, t.inner) for element in t.split(value)]
    return floats.decode(value, t) if t.is_float else value


def draw(promise: Input, rng: Random, longest: int) -> int:
    """A value that keeps a promise: at an edge, near a power of two, or of up to `longest` bits."""
    t, low, high, step, _ = promise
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
        self.elsewhere: dict[tuple[Any, ...], int] = {}
        """Made-up results of operations across the wave."""

    def compare(self, before: Program, after: Program) -> Difference | None:
        try:
            first = _Run(before, self)
        except _UndefinedError:
            self.is_defined = False
            return None
        try:
            second = _Run(after, self)
        except _UndefinedError as error:
            return Difference(f"after, {error}", first.doubt)
        text = next(_differences(first, second), None)
        return None if text is None else Difference(text, first.doubt or second.doubt)


class _Written(NamedTuple):
    byte: int
    of_nan: bool
    store: str


class _Run:
    def __init__(self, program: Program, trial: Trial) -> None:
        self._program, self._trial = program, trial
        self.doubt = ""
        self.read: set[int] = set()
        self.written: dict[int, _Written] = {}
        self._history: dict[int, list[tuple[int, int]]] = {}
        self._reached_by: dict[int, Expr] = {}
        for key, (_, low, high, step, _) in program.inputs.items():
            if not low <= trial.inputs[key] <= high or trial.inputs[key] % step:
                raise _UndefinedError(f"{key} is promised more than it was before")
        values: dict[Expr, int | None] = {}
        for expr in program.nodes():
            values[expr] = self._value(expr, [values[arg] for arg in expr.args])
        self.results = [(values[result], result.type) for result in program.results]

    def _value(self, expr: Expr, args: list[int | None]) -> int | None:
        t, trial = expr.type, self._trial
        if not args:
            return trial.inputs[expr.attrs[0]] if expr.value is None else expr.value
        if expr.op == "load":
            return self._load(expr, args)
        if expr.op == "store":
            self._store(expr, args)
            return None
        if expr.op in ACROSS_THE_WAVE:
            self.doubt = f"{expr.op} depends on other lanes, whose values were made up"
            made_up = draw(Input(t, t.min, t.max), trial.rng, trial.longest)
            return None if None in args else trial.elsewhere.setdefault((expr.op, expr.attrs, t, *args), made_up)
        if expr.op in _APPROXIMATE:
            self.doubt = f"{expr.op} is only approximate"
        elif expr.op in ("min", "max") and t.is_float and set(args) == {0, 1 << (t.bits - 1)}:
            self.doubt = f"the sign of {expr.op}(0, -0) is free"
        return compute(expr.op, t, args, [arg.type for arg in expr.args], expr.attrs)

    def _bytes(self, pointer: Expr, base: int | None, index: int | None, condition: int | None) -> range:
        """The addresses that an access touches."""
        if condition == 0:
            return range(0)
        if base is None or index is None or condition is None:
            raise _UndefinedError("the address or the condition of an access is undefined")
        t = pointer.type.inner
        start = UI64.wrap(base + index * t.size)
        if start % t.scalar.size:
            raise _UndefinedError(f"the access at {start:#x} is not aligned")
        for address in range(start, start + t.size):
            pointers = {pointer, self._reached_by.setdefault(address, pointer)}
            promises = [self._program.inputs[p.attrs[0]].noalias for p in pointers if p.op == "positional_arg"]
            if len(promises) == 2 and any(promises):
                raise _UndefinedError(f"two pointers reach {address:#x}, though one is noalias")
        return range(start, start + t.size)

    def _load(self, load: Expr, args: list[int | None]) -> int | None:
        t, trial, addresses = load.type, self._trial, self._bytes(load.args[0], *args[:3])
        if not addresses:
            return args[3]
        self.read.update(addresses)
        fresh = draw(Input(t, t.min, t.max), trial.rng, trial.longest)
        initial = value = 0
        for k, address in enumerate(addresses):
            byte = trial.memory.setdefault(address, fresh >> 8 * k & 255)
            earlier = [written for when, written in self._history.get(address, ()) if when < load.attrs[0]]
            initial |= byte << 8 * k
            value |= (earlier[-1] if earlier else byte) << 8 * k
        trial.loaded.setdefault(f"{t} at {addresses.start:#x}", python_value(t.wrap(initial), t))
        return t.wrap(value)

    def _store(self, store: Expr, args: list[int | None]) -> None:
        value, t, addresses = args[0], store.args[0].type, self._bytes(store.args[1], *args[1:])
        if not addresses:
            return
        if value is None:
            raise _UndefinedError(f"an undefined value is stored at {addresses.start:#x}")
        text, elements = f"stores {python_value(value, t)} at {addresses.start:#x}", t.split(value)
        for k, address in enumerate(addresses):
            of_nan = t.scalar.bits >= 8 and _is_nan(elements[k // t.scalar.size], t.scalar)
            self.written[address] = _Written(value >> 8 * k & 255, of_nan, text)
            self._history.setdefault(address, []).append((store.attrs[0], value >> 8 * k & 255))


def _is_nan(value: int, t: Type) -> bool:
    return t.is_float and math.isnan(floats.decode(value, t))


def _differences(first: _Run, second: _Run) -> Iterator[str]:
    for index, ((a, t), (b, _)) in enumerate(zip(first.results, second.results)):
        if a is None:
            continue
        if b is None:
            yield f"result {index} is {python_value(a, t)} before, and undefined after"
        elif any(
            x != y and not (_is_nan(x, t.scalar) and _is_nan(y, t.scalar)) for x, y in zip(t.split(a), t.split(b))
        ):
            yield f"result {index} is {python_value(a, t)} before, and {python_value(b, t)} after"
    for address in sorted({*first.written, *second.written}):
        old, new = first.written.get(address), second.written.get(address)
        if old is None or new is None or (old.byte != new.byte and not (old.of_nan and new.of_nan)):
            told = (written.store if written else f"leaves {address:#x} alone" for written in (old, new))
            yield "before, it {}; after, it {}".format(*told)
    for address in sorted(second.read - first.read - first.written.keys()):
        yield f"after, it reads {address:#x}, which it did not touch before"
