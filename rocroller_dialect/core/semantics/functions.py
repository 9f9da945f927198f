"""What each function of floats gives, on doubles: one of them, or an array.

A double has over twice the digits of any narrower type, so rounding these results again changes nothing.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _pow(a: Array, b: Array) -> Array:
    """NumPy departs from C on signalling NaNs, and where it takes a square root for the exponent 0.5."""
    has_no_sign = (b == 0.5) & ((a == 0) | np.isinf(a))
    return np.where((a == 1) | (b == 0), 1.0, np.where(has_no_sign, abs(a), a) ** b)


def _keeping_nan(pick: Callable[[Array, Array], Array], tie: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    """`tie` gives the sign of the result from those of two equal operands, which matters for zeros."""
    return lambda a, b: np.where(a == b, np.copysign(a, 0.5 - tie(np.signbit(a), np.signbit(b))), pick(a, b))


FUNCTIONS: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "min": lambda a, b: np.asarray(np.where((a <= b) | np.isnan(b), a, b)),
    "max": lambda a, b: np.asarray(np.where((a >= b) | np.isnan(b), a, b)),
    "minimum": _keeping_nan(np.minimum, np.logical_or),
    "maximum": _keeping_nan(np.maximum, np.logical_and),
    "trunc": np.trunc,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda a: np.copysign(np.floor(abs(a)) + (abs(a) % 1 >= 0.5), a),
    "roundeven": np.rint,
    "fmod": np.fmod,
    "pow": _pow,
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf, otypes=[np.float64]),
    "sin": np.sin,
    "cos": np.cos,
    "log": np.log,
    "log1p": np.log1p,
    "expm1": np.expm1,
    "exp": np.exp,
    "exp2": np.exp2,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "rcp": np.reciprocal,
}
