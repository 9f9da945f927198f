"""A kernel's command arguments, and what callers may pass for them."""

import math
import numbers
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...core.datatypes import BF6, BF8, BF8_FNUZ, BF16, E8M0, FP4, FP6, FP8, FP8_FNUZ, I1, Kind, Type
from ...core.errors import Error, suggest
from ...core.semantics import floats
from ...graph.expr import Expr
from .arrays import device_array

# NumPy, ml_dtypes and PyTorch agree on the names of element types, but for PyTorch's pairs of 4-bit floats.
_FLOAT_NAMES = {
    BF16: ("bfloat16",),
    FP8: ("float8_e4m3fn",),
    BF8: ("float8_e5m2",),
    FP8_FNUZ: ("float8_e4m3fnuz",),
    BF8_FNUZ: ("float8_e5m2fnuz",),
    E8M0: ("float8_e8m0fnu",),
    FP6: (),
    BF6: (),
    FP4: ("float4_e2m1fn_x2",),
}
_KIND_NAMES = {Kind.SIGNED: ("int",), Kind.UNSIGNED: ("uint",), Kind.RAW: ("int", "uint"), Kind.FLOAT: ("float",)}


class Argument(NamedTuple):
    """A command argument. It prints as it is declared."""

    name: str
    type: Type
    range: tuple[int, int] | None = None
    multiple_of: int = 1
    noalias: bool = False

    @classmethod
    def of(cls, command_arg: Expr) -> "Argument":
        name, bounds, multiple_of, noalias = command_arg.attrs
        return cls(name, command_arg.type, bounds, multiple_of, noalias)

    @property
    def bounds(self) -> tuple[int, int]:
        return self.range or (self.type.min, self.type.max)

    @property
    def declaration(self) -> str:
        """The type and the promises."""
        promises = [
            f" in {list(self.range)}" if self.range else "",
            f" multiple_of {self.multiple_of}" if self.multiple_of != 1 else "",
            " noalias" if self.noalias else "",
        ]
        return self.type.name + "".join(promises)

    def __repr__(self) -> str:
        return f"{self.name}: {self.declaration}"

    def value(self, given: Any) -> int:
        """What the caller gave as a value of the type, if it is one and keeps the promises."""
        t = self.type
        if t.is_vector:
            return t.join([self._scalar(element, t.inner) for element in self._elements(given)])
        value = self._address(given) if t.is_pointer else self._scalar(given, t)
        low, high = self.bounds
        if not low <= value <= high:
            raise self._refuse(f"is {_show(value)}, outside its range [{low}, {high}]")
        if value % self.multiple_of:
            raise self._refuse(f"is {value:{'#x' if t.is_pointer else 'd'}}, not a multiple of {self.multiple_of}")
        return value

    def _refuse(self, reason: str) -> Error:
        return Error(f"argument '{self.name}' {reason}")

    def _elements(self, given: Any) -> Sequence[Any]:
        elements = given.tolist() if hasattr(given, "tolist") else given
        if not isinstance(elements, list | tuple) or len(elements) != self.type.count:
            raise self._refuse(f"must be a list of {self.type.count} numbers, not {_show(given)}")
        return elements

    def _scalar(self, given: Any, t: Type) -> int:
        number = _plain(given)
        if t.is_float:
            return self._float(number, t)
        if not isinstance(number, int) or (isinstance(number, bool) and t is not I1):
            raise self._refuse(f"must be {'a bool' if t is I1 else 'an integer'} ({t}), not {_show(given)}")
        if not t.min <= number <= t.max:
            raise self._refuse(f"is {_show(number)}, which does not fit {t}")
        return int(number)

    def _float(self, number: Any, t: Type) -> int:
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise self._refuse(f"must be a number ({t}), not {_show(number)}")
        bits = floats.encode(number, t)
        stored, largest = floats.decode(bits, t), floats.decode(floats.FORMATS[t].largest, t)
        # Rounding is expected. Overflow, or a NaN that is lost or made, is a mistake.
        if isinstance(number, float) and math.isnan(number):
            fits = math.isnan(stored)
        elif floats.FORMATS[t].nan is None:
            fits = abs(number) <= largest
        else:
            fits = stored == number or math.isfinite(stored)
        if not fits:
            raise self._refuse(f"is {_show(number)}, which does not fit {t}")
        return bits

    def _address(self, given: Any) -> int:
        array = device_array(given)
        if array and not array.is_on_gpu:
            raise self._refuse("is a tensor that is not in a GPU's memory")
        if array and not array.is_contiguous:
            raise self._refuse("is not contiguous; make it so, or pass its address if the kernel takes its strides")
        address, element = (array.address, array.element) if array else (_plain(given), None)
        if isinstance(address, bool) or not isinstance(address, numbers.Integral):
            wanted = "an address, or an array with data_ptr() or __cuda_array_interface__"
            raise self._refuse(f"must be {wanted}, not {_show(given)}")
        name = str(element).rpartition(".")[2]
        if element is not None and name not in (accepted := _element_names(self.type.inner.scalar)):
            raise self._refuse(
                f"points to {self.type.inner}, so the array must hold {' or '.join(accepted)}, not {name}"
            )
        return int(address)


def check_names(kernel: str, arguments: Sequence[Argument], given: Any) -> dict[str, Any]:
    """`given` as a plain dict, if it has every argument and nothing else."""
    if not isinstance(given, Mapping):
        raise Error(f"@{kernel} takes a dict of its arguments by name, not {type(given).__name__}")
    known = {argument.name: argument for argument in arguments}
    missing = [name for name in known if name not in given]
    for name in given:
        if name not in known:
            raise Error(f"@{kernel} has no argument '{name}'{suggest(str(name), missing or known)}") from None
    if missing:
        listed = ", ".join(f"'{name}' ({known[name].type})" for name in missing)
        raise Error(f"@{kernel} needs a value for {listed}")
    return dict(given)


def _element_names(t: Type) -> tuple[str, ...]:
    """What array libraries call the element types that may stand behind a pointer to `t`."""
    names = _FLOAT_NAMES[t] if t in _FLOAT_NAMES else tuple(f"{n}{t.bits}" for n in _KIND_NAMES.get(t.kind, ()))
    if t.bits < 8:
        return (*names, "uint8")  # Packed elements travel as bytes.
    return (*names, "bool") if t.kind in Kind.INT and t.bits == 8 else names


def _plain(given: Any) -> Any:
    """A NumPy scalar as the Python number that it holds."""
    return given.item() if getattr(given, "shape", None) == () and hasattr(given, "item") else given


def _show(given: Any) -> str:
    if isinstance(given, int) and given.bit_length() > 256:
        return f"a number of {given.bit_length()} bits"  # Python refuses to print the longest.
    return reprlib.repr(given)
