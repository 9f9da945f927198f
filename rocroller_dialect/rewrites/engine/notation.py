"""The notation of rules.

A `Term` is a value of the IR. A `Number` is an exact integer, or a truth value, that the compiler knows when
it applies a rule: a matched constant or attribute, a width, a bound. Arithmetic on numbers never wraps; a
number used as an operand becomes a constant of that operand's type, and wraps then. In a pattern, a constant
shift amount is matched modulo the width. On truth values `&`, `|` and `~` are logical, and stop early.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...core.datatypes import I1, I32, INTEGERS, UI32, Type
from ...core.operators import Level

WORDS = (*INTEGERS, I32)
LOGICAL = (*WORDS, I1)
SIGNED = tuple(t for t in INTEGERS if t.is_signed)
UNSIGNED = tuple(t for t in INTEGERS if not t.is_signed)


class _EveryType(tuple[Type, ...]):
    def __contains__(self, t: object) -> bool:
        return True


ANY = _EveryType(LOGICAL)
"""The domain of a rule that only moves values. It holds every type; a proof lets the integers stand for the rest."""


class TypeVariable(NamedTuple):
    """Stands for any of `domain`, unless the rule narrows or widens that."""

    name: str
    domain: tuple[Type, ...] = INTEGERS


class Twin(NamedTuple):
    """The integer type of the size of `base`; `sign` is `signed` or `unsigned`."""

    base: TypeVariable
    sign: str


TypeTerm = Type | TypeVariable | Twin
T, U, V = TypeVariable("T"), TypeVariable("U"), TypeVariable("V")
N = TypeVariable("N", WORDS)
_TRUTHS = frozenset({"<", "<=", ">", ">=", "==", "!=", "not", "and", "or", "is_signed", "total", "once", "pays"})


def _arithmetic(op: str, reflected: bool = False) -> Callable[["Number", Any], Any]:
    def method(self: "Number", other: Any) -> Any:
        if isinstance(other, Term):
            return NotImplemented
        return Number(op, other, self) if reflected else Number(op, self, other)

    return method


class Number:
    """`op` is `variable`, a Python operator, or the name of a function below."""

    def __init__(self, op: str, *args: Any) -> None:
        self.op, self.args = op, args
        self.is_truth: bool = op in _TRUTHS

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __floordiv__, __rfloordiv__ = _arithmetic("//"), _arithmetic("//", True)
    __mod__, __rmod__ = _arithmetic("%"), _arithmetic("%", True)
    __lshift__, __rlshift__ = _arithmetic("<<"), _arithmetic("<<", True)
    __rshift__, __rrshift__ = _arithmetic(">>"), _arithmetic(">>", True)
    __xor__ = _arithmetic("^")
    __lt__, __le__, __gt__, __ge__ = map(_arithmetic, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _arithmetic("=="), _arithmetic("!=")
    __hash__ = object.__hash__

    def __and__(self, other: Any) -> Any:
        return _arithmetic("and" if self.is_truth else "&")(self, other)

    def __or__(self, other: Any) -> Any:
        return _arithmetic("or" if self.is_truth else "|")(self, other)

    def __invert__(self) -> "Number":
        return Number("not", self) if self.is_truth else Number("-", -1, self)

    def __neg__(self) -> "Number":
        return Number("-", 0, self)

    def __bool__(self) -> bool:
        raise TypeError("a Number has no truth yet: use &, | and ~, and do not chain comparisons")


class Term:
    """`op` is an operator, `variable` (attrs: its name), or `number` or `amount` (attrs: the number)."""

    def __init__(self, op: str, type_: TypeTerm, args: tuple["Term", ...] = (), attrs: tuple[Any, ...] = ()) -> None:
        self.op, self.type, self.args, self.attrs = op, type_, args, attrs

    def __add__(self, other: "Operand") -> "Term":
        return apply("add", self, other)

    def __radd__(self, other: "Operand") -> "Term":
        return apply("add", other, self)

    def __sub__(self, other: "Operand") -> "Term":
        return apply("sub", self, other)

    def __rsub__(self, other: "Operand") -> "Term":
        return apply("sub", other, self)

    def __mul__(self, other: "Operand") -> "Term":
        return apply("mul", self, other)

    def __truediv__(self, other: "Operand") -> "Term":
        return apply("div", self, other)

    def __rtruediv__(self, other: "Operand") -> "Term":
        return apply("div", other, self)

    def __mod__(self, other: "Operand") -> "Term":
        return apply("rem", self, other)

    def __rmod__(self, other: "Operand") -> "Term":
        return apply("rem", other, self)

    def __and__(self, other: "Operand") -> "Term":
        return apply("and", self, other)

    def __or__(self, other: "Operand") -> "Term":
        return apply("or", self, other)

    def __xor__(self, other: "Operand") -> "Term":
        return apply("xor", self, other)

    def __neg__(self) -> "Term":
        return apply("neg", self)

    def __invert__(self) -> "Term":
        return apply("not", self)


Operand = Term | Number | int


def value(name: str, t: TypeTerm = T) -> Term:
    """Matches any value of the type."""
    return Term("variable", t, (), (name,))


def known(name: str) -> Number:
    """Matches a constant, by its type's sign, or an attribute."""
    return Number("variable", name)


def typed(operand: Operand, t: TypeTerm) -> Term:
    """A number as a constant of the type `t`. A term stays as it is."""
    return operand if isinstance(operand, Term) else Term("number", t, (), (operand,))


def _alike(*operands: Operand) -> tuple[Term, ...]:
    t = next((operand.type for operand in operands if isinstance(operand, Term)), T)
    return tuple(typed(operand, t) for operand in operands)


def _amount(n: Operand) -> Term:
    return n if isinstance(n, Term) else Term("amount", UI32, (), (n,))


def apply(op: str, *operands: Operand) -> Term:
    """An operation whose operands and result have one type: `T`, if all the operands are numbers."""
    args = _alike(*operands)
    return Term(op, args[0].type, args)


def _shift(op: str) -> Callable[[Operand, Operand], Term]:
    def build(a: Operand, n: Operand) -> Term:
        shifted = typed(a, T)
        return Term(op, shifted.type, (shifted, _amount(n)))

    return build


shl, lshr, ashr = _shift("shl"), _shift("lshr"), _shift("ashr")


def shl_add(a: Term, n: Operand, b: Operand) -> Term:
    return Term("shl_add", a.type, (a, _amount(n), typed(b, a.type)))


def add_shl(a: Term, b: Operand, n: Operand) -> Term:
    return Term("add_shl", a.type, (a, typed(b, a.type), _amount(n)))


def compare(predicate: str, a: Operand, b: Operand) -> Term:
    return Term("cmp", I1, _alike(a, b), (predicate,))


def select(condition: Operand, a: Operand, b: Operand) -> Term:
    sides = _alike(a, b)
    return Term("select", sides[0].type, (typed(condition, I1), *sides))


def convert(a: Term, t: TypeTerm) -> Term:
    return Term("convert", t, (a,), (False,))


def reinterpret(a: Term, t: TypeTerm) -> Term:
    return Term("reinterpret", t, (a,))


def extract(a: Term, offset: Number | int, width: Number | int, t: TypeTerm) -> Term:
    return Term("bitfield_extract", t, (a,), (offset, width))


def combine(source: Term, into: Term, source_offset: Number | int, offset: Number | int, width: Number | int) -> Term:
    return Term("bitfield_combine", into.type, (source, into), (source_offset, offset, width))


def concatenate(t: TypeTerm, *parts: Term) -> Term:
    return Term("concatenate", t, parts)


def assume(a: Term, lowest: Number | int, highest: Number | int) -> Term:
    return Term("assume", a.type, (a,), ((lowest, highest),))


def bit_width(a: Term) -> Term:
    return Term("bit_width", UI32, (a,))


def unsigned(t: TypeVariable) -> Twin:
    return Twin(t, "unsigned")


def signed(t: TypeVariable) -> Twin:
    return Twin(t, "signed")


def _function(name: str) -> Callable[..., Number]:
    return lambda *args: Number(name, *args)


# Of a type.
bits, is_signed, least, greatest = map(_function, ("bits", "is_signed", "least", "greatest"))
# Of a term of the pattern: bounds by its type's sign, as unsigned and as signed; masks of bits known to be 0 and 1.
low, high, umin, umax, smin, smax = map(_function, ("low", "high", "umin", "umax", "smin", "smax"))
zeros, ones = map(_function, ("zeros", "ones"))
# Of a term of the pattern: true only if it is never undefined.
total = _function("total")
# Of numbers: `length(n)` is `n.bit_length()` for n >= 0, `wrap(n, t)` has the low bits of n, `where(c, a, b)` chooses.
length, wrap, where, minimum, maximum = map(_function, ("length", "wrap", "where", "min", "max"))
# Of a term of the pattern. They say whether a rule pays, never whether it is right, so a proof takes them as unknown.
# `pays(function, term)` asks plain code, which gets the matched node.
once, level, pays = map(_function, ("once", "level", "pays"))


def at_launch(term: Term) -> Any:
    return level(term) <= int(Level.LAUNCH)


def is_power_of_two(n: Number) -> Any:
    return (n > 0) & ((n & (n - 1)) == 0)


def log2(n: Number) -> Any:
    """Rounded down; `n` must be positive."""
    return length(n) - 1


def fits(term: Term, t: TypeTerm) -> Any:
    """Whether the value of `term` is sure to lie in the range of `t`."""
    return (low(term) >= least(t)) & (high(term) <= greatest(t))


W, MIN, MAX = bits(T), least(T), greatest(T)
ONES = wrap(-1, T)

x, y, z, w = (value(name) for name in "xyzw")
u, v = (value(name, U) for name in "uv")
p, q, r = (value(name, I1) for name in "pqr")
s = value("s", N)
a, b, c, d, n, m = (known(name) for name in "abcdnm")
