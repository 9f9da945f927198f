"""Says which element of a buffer differs, from the evaluator's or from a caller's own reference."""

import numpy as np

from ...core.datatypes import Type
from ...core.errors import Error
from ...ops.attributes import literal_text
from ..evaluator.arrays import Array, from_bytes
from ..evaluator.bounds import unbounded
from ..evaluator.buffer import Buffer
from ..evaluator.exact import as_numbers, is_nan
from ..evaluator.value import Value

_ROWS_AT_ONCE = 1 << 16


class Mismatch(Error):
    """A buffer does not hold what it should."""


def show(data: Array, t: Type) -> str:
    """One element or one row, as a constant is written but with a word for what is not a number."""
    elements = []
    for bits, number in zip(data.ravel().tolist(), as_numbers(data.ravel(), t.scalar).tolist()):
        is_special = isinstance(number, float) and not np.isfinite(number)
        elements.append(str(number) if is_special else f"{bits:#x}" if t.is_pointer else literal_text(bits, t.scalar))
    return f"[{', '.join(elements)}]" if t.is_vector else elements[0]


def _element(name: str, index: int, t: Type) -> str:
    return f"{name}[{index // t.count}][{index % t.count}]" if t.is_vector else f"{name}[{index}]"


def compare(expected: Buffer, got: Array, sources: tuple[str, str] = ("in the simulator", "in the evaluator")) -> int:
    """Raises `Mismatch` unless the evaluator allows these bytes. Gives the number of elements that may be anything."""
    t = expected.pointee
    rows, complaint, differing, unchecked = got.reshape(-1, t.size), "", 0, 0
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        actual = from_bytes(rows[first : first + _ROWS_AT_ONCE], t)
        wanted = expected.read(np.arange(first * t.size, (first + len(actual)) * t.size).reshape(-1, t.size), t)
        with np.errstate(all="ignore"):
            right = (actual == wanted.data) | (is_nan(actual, t.scalar) & is_nan(wanted.data, t.scalar))
            if wanted.tolerance:
                right |= wanted.tolerance.admit(actual, t.scalar)
                unchecked += int(unbounded(wanted.tolerance, t.scalar).sum())
            wrong = np.flatnonzero(~right)
            differing += len(wrong)
            if len(wrong) and not complaint:
                where = _element(expected.name, first * t.count + wrong[0], t)
                found = show(actual.ravel()[wrong[:1]], t.scalar)
                complaint = f"{where} is {found} {sources[0]}, but {_allowed(wanted, wrong[:1])} {sources[1]}"
    if complaint:
        raise Mismatch(f"{complaint} ({differing} of {len(rows) * t.count} elements differ)")
    return unchecked


def _allowed(wanted: Value, index: Array) -> str:
    t = wanted.type.scalar
    low, high = (show(end.ravel()[index], t) for end in wanted.bounds.ends(t))
    return low if low == high else f"between {low} and {high}"


def expect(name: str, got: Array, reference: Array, t: Type, relative: float, absolute: float) -> None:
    """Raises `Mismatch` unless `|got - reference| <= absolute + relative * |reference|` for each element."""
    got, reference = got.ravel(), reference.ravel()
    if len(got) != len(reference):
        raise Mismatch(f"'{name}' has {len(got)} elements, but the reference has {len(reference)}")
    with np.errstate(all="ignore"):
        actual, wanted = got.astype(np.float64), reference.astype(np.float64)
        right = np.isclose(actual, wanted, relative, absolute, equal_nan=True)
    if not (relative or absolute or t.scalar.is_float):
        right = got == reference  # Doubles would lose the last digits of 64-bit integers.
    if len(wrong := np.flatnonzero(~right)):
        index = int(wrong[0])
        complaint = f"{_element(name, index, t)} is {got[index]!s}, but {reference[index]!s} is expected"
        raise Mismatch(f"{complaint} ({len(wrong)} of {len(got)} elements differ)")
