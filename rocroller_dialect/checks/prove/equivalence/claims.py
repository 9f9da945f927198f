"""The ways in which two programs could differ, as formulas. If none can hold, the programs agree.

The converse is not promised. Float arithmetic and memory are unknown functions, and stores and operations across the
wave are compared in their order, so a solution is only a candidate for a `Trial`.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....core.datatypes import UI64, Type
from ....core.operators import OPERATORS
from ....core.semantics.floats import FORMATS
from ....core.semantics.primitives import on_primitives
from ....core.semantics.scalar import compute
from ....graph.expr import Expr
from ..exact import FALSE, TRUE, Exact, Model, every, exact, implies, maximum, minimum, negation, unknown, where
from ..primitives import Symbol, apply, wrap
from .program import Input, Program
from .trial import ACROSS_THE_WAVE

_MEMORY = "memory"


class _Access(NamedTuple):
    happens: Exact
    address: Exact
    value: Symbol


def failures(before: Program, after: Program, inputs: Mapping[str, Input]) -> Iterator[Exact]:
    values = {key: unknown(key, promise.low, promise.high) for key, promise in inputs.items()}
    first, second = _Meaning(before, values), _Meaning(after, values)
    promised = _keeps(inputs, values)
    yield promised & negation(_keeps(after.inputs, values))
    # Other lanes see these operands whatever this lane goes on to do, so nothing more may be assumed.
    yield exact(len(first.shared) != len(second.shared))
    for a, b in zip(first.shared, second.shared):
        yield from (promised & failure for failure in _differs(a, b, nan_is_free=False))
    given = promised & first.is_defined
    yield exact([store.value.type for store in first.stores] != [store.value.type for store in second.stores])
    for old, new in zip(first.stores, second.stores):
        yield given & negation(old.happens.equals(new.happens))
        yield given & old.happens & negation(old.address.equals(new.address))
        yield from (given & old.happens & failure for failure in _differs(old.value, new.value))
    yield given & negation(second.is_defined)
    for a, b in zip(first.results, second.results):
        yield from (given & failure for failure in _differs(a, b))
    for new in second.loads:
        covers = (old for old in first.loads + first.stores if old.value.type.size >= new.value.type.size)
        yield given & new.happens & every(negation(old.happens & old.address.equals(new.address)) for old in covers)
    yield exact(any(promise.noalias and not inputs[key].noalias for key, promise in after.inputs.items()))


def memory_of(model: Model) -> dict[int, int]:
    """The bytes that a model's loads found."""
    loads = (
        (args[0], int(name.split()[1]), value) for (name, args), value in model.items() if name.startswith(_MEMORY)
    )
    return {address + k: value >> 8 * k & 255 for address, size, value in loads for k in range(size)}


def _keeps(inputs: Mapping[str, Input], values: Mapping[str, Exact]) -> Exact:
    return every(
        values[key].between(low, high) & (values[key] % step).equals(0)
        for key, (_, low, high, step, _) in inputs.items()
    )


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
    def __init__(self, program: Program, inputs: Mapping[str, Exact]) -> None:
        self.loads: list[_Access] = []
        self.stores: list[_Access] = []
        self.shared: list[Symbol] = []
        """The operands of operations across the wave."""
        self.is_defined = TRUE
        """Whether every access is."""
        symbols: dict[Expr, Symbol] = {}
        for expr in program.nodes():
            if expr.args:
                symbols[expr] = self._symbol(expr, [symbols[arg] for arg in expr.args])
            else:
                symbols[expr] = Symbol(
                    inputs[expr.attrs[0]] if expr.value is None else exact(expr.value), TRUE, expr.type
                )
        self.results = [symbols[result] for result in program.results]

    def _symbol(self, expr: Expr, operands: list[Symbol]) -> Symbol:
        t = expr.type
        if expr.op == "store":
            self.stores.append(store := _Access(*self._address(*operands[1:]), operands[0]))
            self.is_defined &= implies(store.happens, store.value.defined)
            return store.value
        if expr.op == "load":
            happens, address = self._address(*operands[:3])
            found = wrap(unknown(f"{_MEMORY} {t.size} after {expr.attrs[0]} stores", 0, t.mask, address), t)
            loaded = Symbol(where(happens, found, operands[3].value), happens | operands[3].defined, t)
            self.loads.append(_Access(happens, address, loaded))
            return loaded
        if expr.op in ACROSS_THE_WAVE:
            self.shared += operands
            name = f"{expr.op} {len(self.shared)} {expr.attrs} {[operand.type for operand in operands]}"
            return Symbol(unknown(name, t.min, t.max), unknown(f"{name} is defined", 0, 1), t)
        if on_primitives(expr.op, t, [operand.type for operand in operands]) or not t.is_vector:
            return _scalar(expr, t, operands)
        columns = [_elements(operand) if operand.type.is_vector else [operand] * t.count for operand in operands]
        return apply("concatenate", t, [_scalar(expr, t.inner, list(row)) for row in zip(*columns)])

    def _address(self, pointer: Symbol, index: Symbol, condition: Symbol) -> tuple[Exact, Exact]:
        self.is_defined &= condition.defined & implies(condition.value, pointer.defined & index.defined)
        return condition.value, wrap(pointer.value + index.value * pointer.type.inner.size, UI64)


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
