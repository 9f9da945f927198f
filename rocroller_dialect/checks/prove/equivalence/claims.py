"""The ways in which two programs could differ, as formulas. If none can hold, the programs agree.

The converse is not promised. Float arithmetic and memory are unknown functions, and stores and events are compared in
their order, so a solution is only a candidate for a `Trial`.

`to_scalar` is a promise about two lanes. Where the second program makes one, each program is also stated for another
lane of the same wave, which stands for the first.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....core.datatypes import Type
from ....core.operators import OPERATORS
from ....core.semantics.floats import FORMATS
from ....core.semantics.primitives import on_primitives
from ....core.semantics.scalar import compute
from ....graph.expr import Expr
from ....graph.nodes import Access, DataflowTag, Load, PositionalArg, Store, ToScalar
from ...evaluator.buffer import alignment
from ..exact import FALSE, TRUE, Exact, Model, every, exact, implies, maximum, minimum, negation, unknown, where
from ..primitives import Symbol, apply, wrap
from .program import Input, Program

_MEMORY = "memory"
_FIRST_LANE = " in the first lane"


class _Access(NamedTuple):
    happens: Exact
    address: Exact
    value: Symbol
    where_and_when: tuple[object, int]
    """The address space, and the time."""

    def covers(self, other: "_Access") -> bool:
        """Whether, at one address, the other load is safe if this one is. At another time it might race."""
        mine, its = self.value.type, other.value.type
        is_within = mine.size >= its.size and alignment(mine) >= alignment(its)
        return is_within and self.where_and_when == other.where_and_when


def failures(before: Program, after: Program, inputs: Mapping[str, Input]) -> Iterator[Exact]:
    """The second program must be promised no more of its inputs than `inputs` says."""
    yield exact(_shape(before) != _shape(after))
    values, promised = _unknowns(inputs, "")
    first, second = _Meaning(before, values), _Meaning(after, values)
    if any(isinstance(expr, ToScalar) for expr in second.symbols):
        others, also_promised = _unknowns(inputs, _FIRST_LANE)
        promised &= also_promised & _in_one_wave(before, values, others)
        first, second = (_Meaning(each, values, _Meaning(each, others, lane=_FIRST_LANE)) for each in (before, after))
    yield from (promised & failure for failure in _events_differ(first, second))
    given = promised & first.is_defined
    for old, new in zip(first.stores, second.stores):
        yield given & negation(old.happens.equals(new.happens))
        yield given & old.happens & negation(old.address.equals(new.address))
        yield from (given & old.happens & failure for failure in _differs(old.value, new.value))
    yield given & negation(second.is_defined)
    for a, b in zip(before.results, after.results):
        yield from (given & failure for failure in _differs(first.symbols[a], second.symbols[b]))
    for new in second.loads:
        covering = (old.happens & old.address.equals(new.address) for old in first.loads if old.covers(new))
        yield given & new.happens & every(map(negation, covering))


def _shape(program: Program) -> object:
    stores = [(store.stored.type, store.pointer.type.space, store.attrs) for store in program.stores]
    return stores, [event.shape for event in program.events]


def _events_differ(first: "_Meaning", second: "_Meaning") -> Iterator[Exact]:
    """Other lanes and later trips see these operands whatever this lane goes on to do, so nothing is assumed."""
    for old, new in zip(first.program.events, second.program.events):
        happens = first.symbols[old.happens]
        yield from _differs(happens, second.symbols[new.happens])
        for a, b in zip(old.operands, new.operands):
            differences = _differs(first.symbols[a], second.symbols[b], nan_is_free=False)
            yield from (happens.defined & happens.value & failure for failure in differences)


def _unknowns(inputs: Mapping[str, Input], lane: str) -> tuple[dict[str, Exact], Exact]:
    """A lane's inputs, and that they keep their promises."""
    values = {key: unknown(key + ("" if i.is_uniform else lane), i.low, i.high) for key, i in inputs.items()}
    return values, every((values[key] % promise.multiple_of).equals(0) for key, promise in inputs.items())


def _in_one_wave(program: Program, *lanes: Mapping[str, Exact]) -> Exact:
    if program.workgroup_size is None:
        return TRUE
    width, height, _ = program.workgroup_size
    a, b = ((ids["workitem_id z"] * height + ids["workitem_id y"]) * width + ids["workitem_id x"] for ids in lanes)
    is_short = lanes[0].get("wave_size", exact(64)).equals(32)
    return where(is_short, (a // 32).equals(b // 32), (a // 64).equals(b // 64))


def memory_of(model: Model) -> dict[int, int]:
    """The bytes that a model's loads found."""
    loads = (
        (args[0], int(name.split()[1]), value) for (name, args), value in model.items() if name.startswith(_MEMORY)
    )
    return {address + k: value >> 8 * k & 255 for address, size, value in loads for k in range(size)}


def _elements(symbol: Symbol) -> list[Symbol]:
    t = symbol.type
    return [apply("element", t.inner, [symbol], (k,)) for k in range(t.count)] if t.is_vector else [symbol]


def _differs(a: Symbol, b: Symbol, nan_is_free: bool = True) -> Iterator[Exact]:
    yield a.defined & negation(b.defined)
    if a.value is not b.value:
        for x, y in zip(_elements(a), _elements(b)):
            both_nan = _is_nan(x) & _is_nan(y) if nan_is_free else FALSE
            yield a.defined & b.defined & negation(both_nan) & negation(x.value.equals(y.value))


def _is_nan(a: Symbol) -> Exact:
    infinity = FORMATS[a.type].infinity if a.type.is_float else None
    return FALSE if infinity is None else (a.value & (a.type.mask >> 1)) > infinity


class _Meaning:
    """A program in one lane. `lane` tells its unknowns from those of another."""

    def __init__(
        self, program: Program, inputs: Mapping[str, Exact], first_lane: "_Meaning | None" = None, lane: str = ""
    ) -> None:
        self.program, self._inputs, self._first_lane, self._lane = program, inputs, first_lane, lane
        self.loads: list[_Access] = []
        self.is_defined: Exact = first_lane.is_defined if first_lane else TRUE
        """Whether every access, condition and promise is."""
        self.symbols: dict[Expr, Symbol] = {}
        self._stored: dict[Expr, _Access] = {}
        for expr in program.nodes():
            self.symbols[expr] = self._symbol(expr, [self.symbols[arg] for arg in expr.args])
        self.stores = [self._stored[store] for store in program.stores]
        self.is_defined &= every(self.symbols[condition].defined for condition in program.conditions)

    def _symbol(self, expr: Expr, operands: list[Symbol]) -> Symbol:
        t = expr.type
        if expr.value is not None or isinstance(expr, PositionalArg):
            return Symbol(self._inputs[expr.key] if expr.value is None else exact(expr.value), TRUE, t)
        if isinstance(expr, Store | Load):
            return self._access(expr)
        if isinstance(expr, ToScalar):
            return self._to_scalar(expr)
        if isinstance(expr, DataflowTag) or expr.is_convergent:
            name = f"{expr.op} {expr.attrs}{'' if expr.op == 'wave_reduce' else self._lane}"
            return Symbol(unknown(name, t.min, t.max), unknown(f"{name} is defined", 0, 1), t)
        if on_primitives(expr.op, t, [operand.type for operand in operands]) or not t.is_vector:
            return _scalar(expr, t, operands)
        columns = [_elements(operand) if operand.type.is_vector else [operand] * t.count for operand in operands]
        return apply("concatenate", t, [_scalar(expr, t.inner, list(row)) for row in zip(*columns)])

    def _to_scalar(self, expr: ToScalar) -> Symbol:
        mine = self.symbols[expr.source]
        if self._first_lane is None:
            return mine
        first = self._first_lane.symbols[expr.source]
        self.is_defined &= implies(mine.defined & first.defined, mine.value.equals(first.value))
        return mine._replace(defined=mine.defined & first.defined)

    def _access(self, access: Access) -> Symbol:
        pointer, index, condition = (self.symbols[part] for part in (access.pointer, access.index, access.condition))
        self.is_defined &= condition.defined & implies(condition.value, pointer.defined & index.defined)
        t, happens, (time,) = pointer.type.inner, condition.value, access.attrs
        address = wrap(pointer.value + index.value * t.size, pointer.type)
        if isinstance(access, Load):
            name = f"{_MEMORY} {t.size} in {pointer.type.space} at time {time}"
            found, otherwise = wrap(unknown(name, 0, t.mask, address), t), self.symbols[access.otherwise]
            value = Symbol(where(happens, found, otherwise.value), happens | otherwise.defined, t)
            self.loads.append(_Access(happens, address, value, (pointer.type.space, time)))
        else:
            value = self.symbols[access.data[0]]
            self.is_defined &= implies(happens, value.defined)
            self._stored[access] = _Access(happens, address, value, (pointer.type.space, time))
        return value


def _scalar(expr: Expr, t: Type, operands: list[Symbol]) -> Symbol:
    op, types, values = expr.op, [operand.type for operand in operands], [operand.value for operand in operands]
    if on_primitives(op, t, types):
        return apply(op, t, operands, expr.attrs)
    if op in ("neg", "abs"):
        value = values[0] ^ (1 << (t.bits - 1)) if op == "neg" else values[0] & (t.mask >> 1)
    elif all(value.is_constant for value in values):
        value = exact(compute(op, t, [value.low for value in values], types, expr.attrs) or 0)
    else:
        if OPERATORS[op].commutes:
            values = [minimum(*values), maximum(*values)]
        value = unknown(f"{op} {expr.attrs} {types} {t}", t.min, t.max, *values)
    return Symbol(value, every(operand.defined for operand in operands), t)
