"""How far an operation on single elements may stray: by its own freedom, and by that of its operands."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...core.datatypes import I1, Type
from ...core.operators import APPROXIMATE
from ...core.semantics.floats import FORMATS, encode
from ...core.semantics.functions import FUNCTIONS
from . import exact, floats
from .arrays import Array, storage
from .bounds import Bounds, anything, exactly, from_rank, rank, spanning
from .value import NOWHERE, Value

EPSILONS = 4
"""The relative error of an approximate operation. Those of `_GROWTH` add twice what that gives."""

_GROWTH: dict[str, Callable[..., Array]] = {
    "exp": np.abs,
    "expm1": lambda x: np.maximum(x, 0),
    "pow": lambda x, y: np.nan_to_num(abs(y * np.log(abs(x))), posinf=0),
}
_PERIODIC = ("sin", "cos")

_ORDERLY = frozenset({"min", "max", "cmp", "select", "assume"})
# On integers, these are orderly too, for as long as they do not wrap.
_UNWRAPPED = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "neg": np.negative, "convert": np.positive}


def propagate(op: str, result: Value, operands: Sequence[Value], attrs: Sequence[Any]) -> Value:
    """`result`, with its tolerance."""
    t = result.type.scalar
    free = _own_freedom(op, result, operands)
    for operand in operands:
        free = free | operand.loose
    if not free.any():
        return result
    free = np.broadcast_to(free, result.data.shape)
    picked = [operand.bounds.map(lambda part: np.broadcast_to(part, free.shape)[free]) for operand in operands]
    types = [operand.type.scalar for operand in operands]
    found = _approximate(op, t, picked) if op in APPROXIMATE else _carried(op, t, picked, types, attrs)
    bounds = exactly(result.data, t).map(np.array)
    for whole, part in zip(bounds, found):
        whole[free] = part
    return result.within(bounds)


def _own_freedom(op: str, result: Value, operands: Sequence[Value]) -> Array:
    """Where exact operands still leave a choice: of the last digits, a NaN's payload, or a zero's sign."""
    t = result.type.scalar
    if op in APPROXIMATE:
        return ~NOWHERE
    if not t.is_float or op == "select":
        return NOWHERE
    free = exact.is_nan(result.data, t)
    if op in ("min", "max"):
        free |= (operands[0].data != operands[1].data) & (floats.decode(result.data, t) == 0)
    return free


def _samples(bounds: Bounds, t: Type, *landmarks: Array) -> list[Array]:
    """The values at which a function that keeps or reverses order on each side of zero has its extremes."""
    low, high = bounds.ends(t)
    zeros = [encode(zero, t) if t.is_float else 0 for zero in (-0.0, 0.0)]
    inner = [*(rank(np.array([zero], storage(t)), t) for zero in zeros), *landmarks]
    samples = [high]
    samples += [np.where((bounds.low < ranks) & (ranks < bounds.high), from_rank(ranks, t), low) for ranks in inner]
    if t.is_float:
        samples.append(np.where(bounds.nan, encode(math.nan, t), low))
    return [low, *(sample for sample in samples if (sample != low).any())]


def _carried(op: str, t: Type, operands: Sequence[Bounds], types: Sequence[Type], attrs: Sequence[Any]) -> Bounds:
    """The bounds of an operation that is exact in itself."""
    orderly = op in _ORDERLY or types[0].is_float or types[0] is I1 or (op == "convert" and (t.is_float or t is I1))
    if not orderly and op not in _UNWRAPPED:
        return anything(t)
    # Two intervals that overlap are equal at the greater of their lower ends.
    landmarks = [bounds.low for bounds in operands] if op == "cmp" else []
    corners = list(product(*(_samples(bounds, s, *landmarks) for bounds, s in zip(operands, types))))
    if op in ("min", "max"):
        corners += [corner[::-1] for corner in corners]
    results = [exact.compute(op, t, corner, types, attrs) for corner in corners]
    bounds = spanning(results, t)
    if not orderly:
        true = [_UNWRAPPED[op](*(side.astype(np.float64) for side in corner)) for corner in corners]
        return bounds.unless(np.any(np.not_equal(true, results), axis=0), anything(t))
    if op == "fmod":  # It keeps order only for as long as the quotient stays the same.
        quotients = np.trunc([floats.decode(a, t) / floats.decode(b, t) for a, b in corners])
        may_wrap = np.any(quotients != quotients[0], axis=0) | (abs(quotients[0]) > 2**20)
        return bounds.unless(may_wrap & (operands[0].loose | operands[1].loose), anything(t))
    if op in ("convert", "scaled_convert", "sr_convert") and t.is_float and FORMATS[t].infinity is None:
        # An overflow to NaN hides the large values before it.
        overflows = np.any([exact.is_nan(r, t) & ~exact.is_nan(c[0], types[0]) for r, c in zip(results, corners)], 0)
        return bounds.unless(overflows & np.any([side.low < side.high for side in operands], axis=0), anything(t))
    return bounds


def _approximate(op: str, t: Type, operands: Sequence[Bounds]) -> Bounds:
    samples = [[floats.decode(sample, t) for sample in _samples(operand, t)] for operand in operands]
    corners = list(product(*([*inputs, *(_flushed(x, t) for x in inputs)] for inputs in samples)))
    growth = np.fmax.reduce([_GROWTH[op](*corner) for corner in corners]) if op in _GROWTH else 0
    # The reference itself is computed in doubles, and may be an epsilon of those off.
    relative = (EPSILONS + 2 * growth) * floats.epsilon(t) + np.finfo(np.float64).eps
    # A sine turns round, but is never steeper than 1.
    spread = np.nan_to_num(np.fmax.reduce(samples[0]) - np.fmin.reduce(samples[0])) if op in _PERIODIC else 0
    results = []
    for corner in corners:
        y = FUNCTIONS[op](*corner)
        is_absolute = op == "log2" or (op in _PERIODIC and abs(corner[0]) >= 1)
        error = relative * np.maximum(abs(y), is_absolute) + spread
        for end in (y - error, y + error):
            end = np.where(end * y < 0, y * 0, end) if op in _GROWTH else end
            end = np.where(np.isfinite(y) & (error > 0), end, y)
            results += [floats.encode(end, t), floats.encode(_flushed(end, t), t)]
    bounds = spanning(results, t)
    if op in _PERIODIC:
        return bounds.unless(np.isinf(samples[0]).any(axis=0) & operands[0].loose, anything(t))
    if op == "pow":  # Of a negative number it is NaN but at whole exponents, and at minus infinity.
        is_erratic = operands[1].loose | (operands[0].loose & np.isinf(samples[0][0]))
        return bounds.unless(np.signbit(samples[0][0]) & is_erratic, anything(t))
    return bounds


def _flushed(numbers: Array, t: Type) -> Array:
    return np.where(abs(numbers) < floats.smallest_normal(t), numbers * 0, numbers)
