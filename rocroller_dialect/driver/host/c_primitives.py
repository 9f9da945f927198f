"""The primitives as C source, over the functions of `helpers.h`.

A value is a tuple of `uint64_t` variables or literals, lowest first, extended by its type's sign. Only a vector
needs more than one, and the meanings do nothing to those but cast, mask, select, and shift by a constant.
"""

from collections.abc import Sequence

from ...core.datatypes import F32, F64, I1, UI64, Type
from ...core.errors import UnsupportedError
from ...graph.body import Launch
from ...graph.expr import Expr
from ...graph.nodes import Compare, Convert
from .program import Program

Limbs = tuple[str, ...]

C_FLOATS = {F32: "float", F64: "double"}

# These are done on doubles, whose results round correctly to `f32` too.
_ARITHMETIC = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "div": "rr_float_div({}, {})",
    "rcp": "rr_float_div(1, {})",
    "min": "rr_float_min({}, {})",
    "max": "rr_float_max({}, {})",
    "trunc": "rr_float_trunc({})",
    "convert": "{}",
}
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}


def _literal(value: int) -> str:
    return f"UINT64_C({value & UI64.mask:#x})"


_ZERO = _literal(0)


def _limb_count(t: Type) -> int:
    return (t.bits + 63) // 64


def _by_sign(helper: str, t: Type) -> str:
    return f"rr_{helper}{'_signed' if t.is_signed else ''}({{}}, {{}})"


class CProgram(Program[Limbs]):
    def __init__(self, kernel: Launch) -> None:
        super().__init__()
        self._kernel = kernel
        self._constants: dict[Limbs, int] = {}

    def _wrapped(self, template: str, operands: Sequence[Limbs], t: Type) -> Limbs:
        if t.bits < 64:
            template = f"({template}) & {_literal(t.mask)}"
        if t.bits < 64 and t.is_signed:
            template = f"(({template}) ^ {_literal(-t.min)}) - {_literal(-t.min)}"
        return self._plain(template, *operands)

    def _plain(self, template: str, *operands: Limbs) -> Limbs:
        """The same expression for each limb."""
        return tuple(self.assign(template, *limbs) for limbs in zip(*operands))

    def constant(self, value: int, t: Type) -> Limbs:
        limbs = tuple(_literal(value >> 64 * i) for i in range(_limb_count(t)))
        self._constants[limbs] = value
        return limbs

    def cast(self, a: Limbs, source: Type, t: Type) -> Limbs:
        count = _limb_count(t)
        limbs = (*a, *[self.assign("rr_sign({})", a[-1]) if source.is_signed else _ZERO] * count)[:count]
        return limbs if t.min <= source.min and source.max <= t.max else self._cut(limbs, t)

    def _cut(self, limbs: Limbs, t: Type) -> Limbs:
        if t.bits % 64 == 0:
            return limbs
        if t.bits < 64:
            return self._wrapped("{}", [limbs], t)
        return (*limbs[:-1], self.assign(f"{{}} & {_literal((1 << t.bits % 64) - 1)}", limbs[-1]))

    def add(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._wrapped("{} + {}", [a, b], t)

    def sub(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._wrapped("{} - {}", [a, b], t)

    def mul(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._wrapped("{} * {}", [a, b], t)

    def mul_hi(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._wrapped(_by_sign("mul_hi", t) if t.bits == 64 else f"{{}} * {{}} >> {t.bits}", [a, b], t)

    def div(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._wrapped(_by_sign("div", t), [a, b], t) if t.is_signed else self._plain("rr_div({}, {})", a, b)

    def rem(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain(_by_sign("rem", t), a, b)

    def div_wide(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain(f"rr_div_wide({{}}, {{}}, {t.bits})", a, b)

    def and_(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        ones = self.constant(t.wrap(-1), t)
        return b if a == ones else a if b == ones else self._plain("{} & {}", a, b)

    def or_(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return tuple(x if y == _ZERO else y if x == _ZERO else self.assign("{} | {}", x, y) for x, y in zip(a, b))

    def xor(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain("{} ^ {}", a, b)

    def shl(self, a: Limbs, n: Limbs, t: Type) -> Limbs:
        if len(a) == 1:
            return self._wrapped("{} << {}", [a, n], t)
        return self._cut(self._window((*[_ZERO] * len(a), *a), 64 * len(a) - self._constants[n]), t)

    def shr(self, a: Limbs, n: Limbs, t: Type) -> Limbs:
        if len(a) == 1:
            return self._plain("rr_shr_signed({}, {})" if t.is_signed else "{} >> {}", a, n)
        return self._window((*a, *[_ZERO] * len(a)), self._constants[n])

    def _window(self, limbs: Limbs, offset: int) -> Limbs:
        """Half as many limbs, from the bit at `offset`."""
        first, shift = divmod(offset, 64)
        lower = limbs[first : first + len(limbs) // 2]
        if not shift:
            return lower
        template = f"{{}} >> {shift} | {{}} << {64 - shift}"
        pairs = zip(lower, limbs[first + 1 :])
        return tuple(_ZERO if low == high == _ZERO else self.assign(template, low, high) for low, high in pairs)

    def bit_width(self, a: Limbs, t: Type) -> Limbs:
        return self._plain("rr_bit_width({})", a)

    def less(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain(_by_sign("less", t), a, b)

    def equal(self, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain("rr_equal({}, {})", a, b)

    def select(self, condition: Limbs, a: Limbs, b: Limbs, t: Type) -> Limbs:
        return self._plain("rr_select({}, {}, {})", condition * len(a), a, b)

    def on_floats(self, expr: Expr, operands: Sequence[Limbs]) -> Limbs:
        op, t, source = expr.op, expr.type, expr.args[0].type
        saturates = isinstance(expr, Convert) and expr.saturate
        if op not in (*_ARITHMETIC, "cmp") or saturates or any(s.is_float and s not in C_FLOATS for s in (t, source)):
            raise self._refuse(expr)
        number = f"rr_{source}({{}})" if source.is_float else "rr_int64({})" if source.is_signed else "{}"
        if isinstance(expr, Compare):
            template = f"{number} {_COMPARISONS[expr.predicate]} {number}"
        elif t.is_float:
            template = f"rr_{t}_bits(({C_FLOATS[t]})({_ARITHMETIC[op].format(number, number)}))"
        else:
            template = f"{number} != 0" if t is I1 else f"rr_to_integer({number}, {_literal(t.min)}, {_literal(t.max)})"
        return self._plain(template, *operands)

    def _refuse(self, expr: Expr) -> UnsupportedError:
        note, source = self._kernel.notes.get(expr), expr.args[0].type
        types = f"{source} to {expr.type}" if source is not expr.type else source
        operation = f"rrexpr.{expr.op}{' saturate' if isinstance(expr, Convert) and expr.saturate else ''} on {types}"
        return UnsupportedError(
            f"the C header of @{self._kernel.name} cannot compute {operation}; "
            "compute it on the GPU, or pass the result as an argument",
            (note and note.place) or self._kernel.place,
        )
