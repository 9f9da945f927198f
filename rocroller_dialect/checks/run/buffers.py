"""What a caller may give for a pointer, as bytes; and bytes as the array that the caller gets back."""

import re
import zlib
from typing import Any

import ml_dtypes
import numpy as np

from ...core.datatypes import BF6, BF8, BF8_FNUZ, BF16, E8M0, FP4, FP6, FP8, FP8_FNUZ, I32, Type
from ...core.errors import Error, shorten
from ..evaluator import floats
from ..evaluator.arrays import Array, from_bytes, storage, to_bytes

MOST_BYTES = 1 << 28
"""In all the buffers of a launch."""

_RECIPE = re.compile(r"(zeros|random|below:(\d{1,20})):(\d{1,20})", re.ASCII)
_BEYOND_NUMPY = {
    BF16: ml_dtypes.bfloat16,
    FP8: ml_dtypes.float8_e4m3fn,
    BF8: ml_dtypes.float8_e5m2,
    FP8_FNUZ: ml_dtypes.float8_e4m3fnuz,
    BF8_FNUZ: ml_dtypes.float8_e5m2fnuz,
    FP6: ml_dtypes.float6_e2m3fn,
    BF6: ml_dtypes.float6_e3m2fn,
    FP4: ml_dtypes.float4_e2m1fn,
    E8M0: ml_dtypes.float8_e8m0fnu,
}


def dtype_of(t: Type) -> np.dtype[Any]:
    """Of an array that holds the numbers of `t`, or of its elements."""
    return np.dtype(_BEYOND_NUMPY.get(t.scalar, f"f{t.scalar.size}")) if t.scalar.is_float else storage(t)


def is_recipe(text: str) -> bool:
    return text.startswith(("zeros:", "random:", "below:"))


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Error(f"the buffers would pass the limit of {MOST_BYTES >> 20} MiB a launch")


def as_bytes(name: str, given: Any, pointee: Type, seed: int = 0) -> Array:
    """New bytes, from a recipe such as `zeros:8`, or from an array or a list as `_elements` reads it."""
    if isinstance(given, str):
        return _generate(name, given, pointee, np.random.default_rng([seed, zlib.crc32(name.encode())]))
    array = _as_array(name, given, pointee.scalar)
    check_size(array.size * pointee.scalar.bits // 8)
    data = array.copy() if pointee.scalar.bits < 8 and array.dtype == np.uint8 else None
    if data is None and not array.size % pointee.count:
        data = to_bytes(_elements(name, array, pointee.scalar).reshape(-1, pointee.count), pointee).ravel()
    if data is None or data.size % pointee.size:
        raise Error(f"argument '{name}' has {array.size} items, which is not a whole number of {pointee}")
    return data


def as_array(data: Array, pointee: Type) -> Array:
    """The flat array of the elements that these bytes hold."""
    return from_bytes(data.reshape(-1, pointee.size), pointee).ravel().view(dtype_of(pointee))


def portable(array: Array, pointee: Type) -> Array:
    """An array that a `.npy` file can hold: a float that NumPy lacks is given as bits, packed if it is under a byte."""
    if pointee.scalar not in _BEYOND_NUMPY:
        return array
    bits = array.view(storage(pointee))
    return bits if pointee.scalar.bits >= 8 else to_bytes(bits.reshape(-1, pointee.count), pointee).ravel()


def _as_array(name: str, given: Any, element: Type) -> Array:
    if isinstance(given, np.ndarray):
        return given.ravel()
    if not isinstance(given, list | tuple | range):
        raise Error(f"argument '{name}' is a pointer: give an array, zeros:N, random:N or below:LIMIT:N")
    try:
        # As objects, 64-bit integers of both signs keep their last digits.
        items = np.array(given, object).ravel()
        numbers = items.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        raise Error(f"argument '{name}' must be a list of numbers that fit {element}") from None
    return items if not element.is_float and all(type(n) is int for n in items) else numbers


def _elements(name: str, array: Array, t: Type) -> Array:
    """An array is read by value. For a float that NumPy lacks, unsigned integers of its size are its bits."""
    is_opaque = array.dtype == np.dtype(f"V{t.size}")
    is_bits = (array.dtype.kind, array.itemsize) == ("u" if t in _BEYOND_NUMPY else "i" if t is I32 else "", t.size)
    if is_bits:
        return array.astype(storage(t))
    if is_opaque or array.dtype == dtype_of(t):
        return array.view(storage(t)).copy()
    if array.dtype in _BEYOND_NUMPY.values():
        array = array.astype(np.float64)
    if array.dtype.kind not in "biuf" and not (array.dtype == object and all(type(n) is int for n in array)):
        raise Error(f"argument '{name}' points to {t}, but its array holds {shorten(str(array.dtype), 60)}")
    with np.errstate(all="ignore"):
        numbers = array.astype(np.float64)
        if t.is_float:
            elements = floats.encode(array if array.dtype.kind in "iu" else numbers, t)
            misfits = np.isfinite(numbers) & ~np.isfinite(floats.decode(elements, t))
        else:
            whole = numbers if array.dtype.kind in "bf" else array
            misfits = (whole < t.min) | (whole >= t.max + 1) | (numbers != np.trunc(numbers))
            elements = np.where(misfits, 0, whole).astype(storage(t))
    if misfits.any():
        index = misfits.argmax()
        raise Error(f"argument '{name}' has {array[index]} at [{index}], which does not fit {t}")
    return elements


def _generate(name: str, recipe: str, pointee: Type, rng: np.random.Generator) -> Array:
    """N counts whole pointees, vectors too."""
    found = _RECIPE.fullmatch(recipe)
    if found is None:
        raise Error(f"argument '{name}' is '{shorten(recipe, 80)}', which is not zeros:N, random:N or below:LIMIT:N")
    t, length = pointee.scalar, int(found[3])
    check_size(length * pointee.size)
    if found[1] == "zeros":
        return np.zeros(length * pointee.size, np.uint8)
    shape = (length, pointee.count)
    if found[2] is None:
        return to_bytes(
            _random_floats(t, shape, rng) if t.is_float else _random_integers(t, shape, rng), pointee
        ).ravel()
    if not t.is_integer or not 1 <= int(found[2]) <= t.max + 1:
        raise Error(f"argument '{name}' points to {pointee}, which cannot hold the integers below {found[2]}")
    return to_bytes(rng.integers(0, int(found[2]), shape, storage(t)), pointee).ravel()


def _random_floats(t: Type, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Finite numbers of up to 8, with some zeros and ones."""
    numbers = np.ldexp(rng.uniform(-1, 1, shape), rng.integers(-3, 4, shape, np.int8))
    numbers = np.where(rng.random(shape, np.float32) < 0.06, np.trunc(numbers), numbers)
    return floats.encode(np.maximum(abs(numbers), 0.125) if t is E8M0 else numbers, t, saturate=True)


def _random_integers(t: Type, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Half are any bits; the others are short, or lie where arithmetic tends to go wrong."""
    near_powers = [sign * (1 << power) + step for power in range(t.bits) for sign in (1, -1) for step in (-1, 0, 1)]
    edges = np.array([t.wrap(n) for n in near_powers + [0, 1, -1, t.min, t.max] * t.bits], storage(t))
    bits = rng.integers(t.min, t.max, shape, storage(t), endpoint=True)
    short = bits >> rng.integers(0, t.bits, shape, storage(t))
    return np.asarray(np.choose(rng.integers(0, 4, shape, np.uint8), [bits, bits, short, rng.choice(edges, shape)]))
