"""VALU comparisons. Each `v_cmp` has a `v_cmpx`, which also writes `exec`."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..arithmetic import classify
from ..wave import Array
from .vector import Row

Predicate = Callable[[Any, Any], Any]

ORDERINGS: dict[str, Predicate] = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq")}


def _negation(predicate: Predicate) -> Predicate:
    return lambda a, b: ~predicate(a, b)


def _is_in_class(bits: Array, classes: Array) -> Array:
    return np.asarray(classes >> classify(bits.view(f"f{bits.itemsize}")) & 1 == 1)


_ORDERED: dict[str, Predicate] = {**ORDERINGS, "lg": lambda a, b: (a < b) | (a > b)}
FLOAT_PREDICATES: dict[str, Predicate] = {
    **_ORDERED,
    **{f"n{name}": _negation(predicate) for name, predicate in _ORDERED.items()},
    "o": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
    "u": lambda a, b: np.isnan(a) | np.isnan(b),
}
_INTEGER_PREDICATES: dict[str, Predicate] = {**ORDERINGS, "ne": operator.ne}


def _comparisons() -> Iterator[tuple[str, str, Predicate]]:
    """The end of each mnemonic, with the types of its sources and its meaning."""
    for bits in (16, 32, 64):
        yield f"class_f{bits}", f"b{bits} u32", _is_in_class
        for t in (f"u{bits}", f"i{bits}", f"f{bits}"):
            for name, predicate in (FLOAT_PREDICATES if t[0] == "f" else _INTEGER_PREDICATES).items():
                yield f"{name}_{t}", f"{t} {t}", predicate


def _twice(predicate: Predicate) -> Predicate:
    return lambda a, b: (predicate(a, b),) * 2


ROWS = {
    **{f"v_cmp_{name}": Row(f"mask = {types}", test) for name, types, test in _comparisons()},
    **{f"v_cmpx_{name}": Row(f"mask exec = {types}", _twice(test)) for name, types, test in _comparisons()},
}
