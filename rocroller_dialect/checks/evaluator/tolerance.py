"""How far an operation on single elements may stray: by its own freedom, and by that of its operands."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ...core.datatypes import I1, Type
from ...core.semantics.floats import FORMATS, encode
from . import exact, floats
from .arrays import Array, storage
from .bounds import Bounds, anything, exactly, from_rank, rank, spanning
from .value import NOWHERE, Value

APPROXIMATE = frozenset({"exp", "exp2", "log2", "sqrt", "rsqrt", "rcp"})
EPSILONS = 4
"""The relative error of an approximate operation; `exp` adds twice its operand."""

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
    found = _approximate(op, t, picked[0]) if op in APPROXIMATE else _carried(op, t, picked, types, attrs)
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
    if op in ("convert", "sr_convert") and t.is_float and FORMATS[t].infinity is None:
        # An overflow to NaN hides the large values before it.
        overflows = np.any([exact.is_nan(r, t) & ~exact.is_nan(c[0], types[0]) for r, c in zip(results, corners)], 0)
        return bounds.unless(overflows & np.any([side.low < side.high for side in operands], axis=0), anything(t))
    return bounds


def _approximate(op: str, t: Type, operand: Bounds) -> Bounds:
    inputs = [floats.decode(sample, t) for sample in _samples(operand, t)]
    # The reference itself is computed in doubles, and may be an epsilon of those off.
    relative: Array = np.array(EPSILONS * floats.epsilon(t) + np.finfo(np.float64).eps)
    if op == "exp":
        relative = relative + 2 * floats.epsilon(t) * np.fmax.reduce(np.abs(inputs))
    results = []
    for x in [*inputs, *(_flushed(x, t) for x in inputs)]:
        y = floats.ARITHMETIC[op](x)
        error = relative * (np.maximum(abs(y), 1) if op == "log2" else abs(y))
        for end in (y - error, y + error):
            end = np.where(np.isfinite(y) & (error > 0), np.maximum(end, 0) if op == "exp" else end, y)
            results += [floats.encode(end, t), floats.encode(_flushed(end, t), t)]
    return spanning(results, t)


def _flushed(numbers: Array, t: Type) -> Array:
    return np.where(abs(numbers) < floats.smallest_normal(t), numbers * 0, numbers)
