"""Selects matrix products: MFMA and WMMA."""

from ...core.datatypes import BF6, BF8, BF8_FNUZ, FP4, FP6, FP8, FP8_FNUZ, SI8, SI32, UI8, Type
from ...core.matrices import Product, find_product
from ...core.targets import Feature
from ...graph.nodes import MatrixMultiply
from ..machine import VGPR, Modifier
from .selector import Selector, Value, selects

_NAMES = {FP8: "fp8", FP8_FNUZ: "fp8", BF8: "bf8", BF8_FNUZ: "bf8", SI8: "i8", UI8: "i8", SI32: "i32"}
_FORMAT_CODES = (FP8, BF8, FP6, BF6, FP4)


def _name(t: Type) -> str:
    return _NAMES.get(t, t.name)


def _factors(product: Product) -> tuple[str, dict[str, Modifier]]:
    """How the mnemonic ends, and the modifiers that say the rest about the types of A and B."""
    a, b = product.a, product.b
    if product.takes_scales:
        return "f8f6f4", {"cbsz": _FORMAT_CODES.index(a), "blgp": _FORMAT_CODES.index(b)}
    if a.is_integer and product.needs is Feature.WMMA:
        return "iu8", {"neg_lo": (int(a.is_signed), int(b.is_signed), 0)}
    if a.is_float and a.bits == 8:
        return f"{_name(a)}_{_name(b)}", {}
    return _name(a), {}


@selects("vector", "matrix_multiply", "scaled_matrix_multiply")
def _product(s: Selector, e: MatrixMultiply) -> Value:
    a, b, c, *scales = e.args
    product = find_product(e.shape, (a.type, b.type, c.type), s.target, bool(scales), s.body.place(e))
    factors, modifiers = _factors(product)
    unit = "wmma" if product.needs is Feature.WMMA else "mfma_scale" if scales else "mfma"
    mnemonic = f"v_{unit}_{_name(product.c)}_{'x'.join(map(str, product.shape))}_{factors}"
    matrices = [s.operand(arg) if arg.value is None else s.kernel.gather(VGPR, s.words(arg)) for arg in (a, b)]
    addend = 0 if c.value == 0 else s.register(c)
    return s.emit_with(mnemonic, [*matrices, addend, *map(s.word, scales)], modifiers)[0]
