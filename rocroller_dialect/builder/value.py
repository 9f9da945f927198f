"""`Value`: an expression under construction, with Python's operators."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias

from xdsl.ir import SSAValue

from ..core.datatypes import VOID, Type
from ..core.errors import Error
from ..graph.body import Note
from ..graph.expr import TRUE, Expr, concatenate, constant, node
from ..graph.infix import infix
from . import mixing, nodes, types
from .caller import caller, warn
from .mixing import Widened

if TYPE_CHECKING:
    from .recorder import Block, Recorder

Operand: TypeAlias = "Value | bool | int | float"

_POSITIONS = count(1)


Update: TypeAlias = Literal["add", "sub", "min", "max", "and", "or", "xor", "swap"]
Make: TypeAlias = Callable[..., Expr | Widened]


def build(make: Make, *operands: Any, owner: Recorder | None = None) -> Value:
    """The value that `make` gives for the operands' nodes. Numbers are passed to it as they are.

    `owner` records the kernel or function that the value belongs to, where the operands may not say.
    """
    operands = tuple(operand._now() if isinstance(operand, Value) else operand for operand in operands)
    sources = tuple(operand for operand in operands if isinstance(operand, Value))
    try:
        for source in sources:
            if owner and source._owner not in (None, owner):
                raise Error("these values belong to different kernels or functions")
            owner = owner or source._owner
            _check_reach(source)
        made = _make(make, operands)
    except Error as error:
        raise Error(error.message, caller()) from None
    if owner:
        owner.actions += 1
    value = Value(made.expr, sources, owner, owner.block if owner else None)
    value._usual_type = made.usual_type
    return value


def _check_reach(value: Value) -> None:
    block = value._block
    if block is not None and not block.is_open and not (value._owner and value._owner.unfinished):
        raise Error(
            f"this uses a value of the {block.kind} of line {block.place.line}, which has ended: "
            f"write `x = k.var(...)` before the {block.kind}, and `x.set(value)` in it"
        )


def _make(make: Make, operands: Sequence[Any]) -> Widened:
    """A widened operand gives a widened result. Where only its usual type is accepted, it is converted to that."""

    def attempt(node_of: Callable[[Value], Expr]) -> Widened:
        made = make(*(node_of(operand) if isinstance(operand, Value) else operand for operand in operands))
        return made if isinstance(made, Widened) else Widened(made, made.type)

    widened = [each for each in operands if isinstance(each, Value) and each._usual_type is not each.type]
    if not widened:
        return attempt(lambda value: value._expr)
    try:
        usual = attempt(lambda value: value._expr.convert(value._usual_type))
    except Error:
        return attempt(lambda value: value._expr)
    try:
        return Widened(attempt(lambda value: value._expr).expr, usual.usual_type)
    except Error:
        widened[0]._warn_of_narrowing()
        return usual


def _binary(make: Make, op: str, reflected: bool = False) -> Callable[[Value, Operand], Value]:
    def method(self: Value, other: Operand) -> Value:
        return build(make, op, other, self) if reflected else build(make, op, self, other)

    return method


def _quotient(op: str, a: Any, b: Any) -> Expr | Widened:
    made = mixing.arithmetic(op, a, b)
    t = made.usual_type if isinstance(made, Widened) else made.type
    if t.scalar.is_float:
        raise Error(f"// is for integers: divide {t} with /")
    return made


def _refusal(message: str) -> Callable[..., NoReturn]:
    def method(*_: Any) -> NoReturn:
        raise Error(message, caller())

    return method


class Value:
    """Get one from a `Kernel`, a `Function`, or the builder's functions. It prints as infix.

    Integer `/` and `//` both truncate toward zero, and `%` has the dividend's sign, as on the GPU.
    """

    __slots__ = ("_block", "_expr", "_note", "_owner", "_sources", "_usual_type")
    __array_ufunc__ = None  # NumPy's scalars then leave their operators to this class.

    def __init__(self, expr: Expr, sources: tuple[Value, ...], owner: Recorder | None, block: Block | None) -> None:
        """The value can be used while `block` is open, or with no block, anywhere."""
        self._expr, self._sources, self._owner, self._block = expr, sources, owner, block
        self._usual_type = expr.type
        self._note = Note(next(_POSITIONS), caller())

    def _now(self) -> Value:
        """What stands for it as an operand: a variable gives what it holds."""
        return self

    @property
    def type(self) -> Type:
        return self._expr.type

    __add__, __radd__ = _binary(mixing.arithmetic, "add"), _binary(mixing.arithmetic, "add", reflected=True)
    __sub__, __rsub__ = _binary(mixing.arithmetic, "sub"), _binary(mixing.arithmetic, "sub", reflected=True)
    __mul__, __rmul__ = _binary(mixing.arithmetic, "mul"), _binary(mixing.arithmetic, "mul", reflected=True)
    __truediv__, __rtruediv__ = _binary(mixing.arithmetic, "div"), _binary(mixing.arithmetic, "div", reflected=True)
    __floordiv__, __rfloordiv__ = _binary(_quotient, "div"), _binary(_quotient, "div", reflected=True)
    __mod__, __rmod__ = _binary(mixing.arithmetic, "rem"), _binary(mixing.arithmetic, "rem", reflected=True)
    __and__, __rand__ = _binary(mixing.arithmetic, "and"), _binary(mixing.arithmetic, "and", reflected=True)
    __or__, __ror__ = _binary(mixing.arithmetic, "or"), _binary(mixing.arithmetic, "or", reflected=True)
    __xor__, __rxor__ = _binary(mixing.arithmetic, "xor"), _binary(mixing.arithmetic, "xor", reflected=True)
    __lshift__, __rlshift__ = _binary(mixing.shift, "shl"), _binary(mixing.shift, "shl", reflected=True)
    __rshift__, __rrshift__ = _binary(mixing.shift, "ashr"), _binary(mixing.shift, "ashr", reflected=True)
    __lt__, __le__ = _binary(mixing.compare, "lt"), _binary(mixing.compare, "le")
    __gt__, __ge__ = _binary(mixing.compare, "gt"), _binary(mixing.compare, "ge")

    def __eq__(self, other: Operand) -> Value:  # type: ignore[override]
        return build(mixing.compare, "eq", self, other)

    def __ne__(self, other: Operand) -> Value:  # type: ignore[override]
        return build(mixing.compare, "ne", self, other)

    def __hash__(self) -> int:
        return id(self)

    def __divmod__(self, other: Operand) -> tuple[Value, Value]:
        return self // other, self % other

    def __neg__(self) -> Value:
        return build(mixing.arithmetic, "neg", self)

    def __abs__(self) -> Value:
        return build(mixing.arithmetic, "abs", self)

    def __invert__(self) -> Value:
        return build(lambda a: nodes.checked(~a), self)

    def __pos__(self) -> Value:
        return self._now()

    __bool__ = _refusal(
        "a value has no truth until the kernel runs: write rb.select, `with k.if_(...)` or `with k.while_(...)` for "
        "if and while, rb.minimum and rb.maximum for min and max, and & | ~ for and, or, not and a < b < c"
    )
    __index__ = _refusal(
        "a value is no Python integer until the kernel runs: write k.range(n) for range(n), "
        "x.convert(t) for int(x), and rb.select to choose from a list"
    )
    __float__ = __round__ = _refusal(
        "a value is no Python number until the kernel runs: write x.convert(t) for float(x), "
        "and the builder's functions, such as rb.sqrt and rb.trunc, for those of math"
    )
    __pow__ = __rpow__ = _refusal("values have no **: write x * x, 1 << n, rb.sqrt(x) or rb.pow(x, y)")

    def __repr__(self) -> str:
        return f"{self} : {self.type}"

    def __str__(self) -> str:
        return infix(self._now()._expr)

    def convert(self, t: Type, saturate: bool = False) -> Value:
        """The same number in another type. A vector may be given its elements' new type."""
        if self.type.is_vector and not types.checked(t).is_vector:
            t = types.vector(self.type.count, t)
        return self._cast(lambda a: a.convert(types.checked(t), bool(saturate)))

    def reinterpret(self, t: Type) -> Value:
        """The same bits in another type."""
        return self._cast(lambda a: a.reinterpret(types.checked(t)))

    def _cast(self, cast: Callable[[Expr], Expr]) -> Value:
        return build(lambda a: a if cast(a) is a else nodes.checked(cast(a)), self)

    def bits(self, offset: int, width: int, t: Type | None = None) -> Value:
        """A view of some bits, extended by this value's sign. A float `t` reads them as its own bits."""
        offset, width = nodes.whole_number(offset, "an offset"), nodes.whole_number(width, "a width")

        def field(source: Expr) -> Expr:
            own = source.type if source.type.is_integer else types.ui32 if width <= 32 else types.ui64
            return nodes.field(source, offset, width, types.checked(t or own))

        if self.type.scalar.is_float:
            return build(field, self._as_usual())
        return build(field, self)

    def _as_usual(self) -> Value:
        """In the type that rocRoller's rules give it."""
        if self._usual_type is self.type:
            return self
        self._warn_of_narrowing()
        return self.convert(self._usual_type)

    def _warn_of_narrowing(self) -> None:
        warn(f"this {self.type} is converted to {self._usual_type}, which may not hold it: write the conversion out")

    def with_bits(self, offset: int, width: int, source: Operand, source_offset: int = 0) -> Value:
        """This value, with a field replaced by bits of `source`."""
        attrs = tuple(nodes.whole_number(n, "an offset or a width") for n in (source_offset, offset, width))

        def combine(field: Any, into: Expr) -> Expr:
            holder = types.ui64 if attrs[0] + attrs[2] > 32 else types.ui32
            return nodes.checked(node("bitfield_combine", into.type, (nodes.typed(field, holder, "or"), into), attrs))

        return build(combine, source, self)

    def comment(self, text: str) -> Value:
        """This value, with a comment that reaches the assembly and never changes the code."""
        return self._noted(comments=(nodes.text(text, "a comment"),))

    def named(self, name: str) -> Value:
        """This value, to be printed as `%name`, which `rr-run --trace` can ask for."""
        if not SSAValue.is_valid_name(nodes.text(name, "a name")):
            raise Error(f"'{name}' cannot name a value: use ASCII letters, digits and _", caller())
        return self._noted(name=name)

    def _noted(self, **changes: Any) -> Value:
        result = build(lambda same: same, self)
        result._note = result._note._replace(**changes)
        return result

    def __getitem__(self, index: Operand | slice) -> Value:
        """A pointer loads. A vector gives an element, or for a slice a shorter vector."""
        if self.type.is_pointer and not isinstance(index, slice):
            return self.load(index)
        if not self.type.is_vector or not isinstance(index, int | slice):
            raise Error(f"{self.type} cannot be indexed by {type(index).__name__}", caller())
        try:
            picked = range(self.type.count)[index]
        except (IndexError, TypeError, ValueError):
            raise Error(f"{index} is outside {self.type}", caller()) from None
        if isinstance(picked, int):
            return build(Expr.element, self, picked)
        count = types.vector(len(picked), self.type.inner).count
        return build(lambda v: concatenate([v.element(n) for n in picked], types.vector(count, v.type.inner)), self)

    def __iter__(self) -> Iterator[Value]:
        if not self.type.is_vector:
            raise Error(f"{self.type} has no elements to go through", caller())
        return (self[index] for index in range(self.type.count))

    def __setitem__(self, index: Operand, value: Operand) -> None:
        self.store(index, value)

    def load(
        self, index: Operand, when: Value | None = None, otherwise: Operand | None = None, nontemporal: bool = False
    ) -> Value:
        """`pointer[index]`. Where `when` or an enclosing `Kernel.when` is false, it gives `otherwise`, or zero."""
        other = constant(0, self.type.inner) if otherwise is None else otherwise
        return self._access("load", [], index, when, (bool(nontemporal),), other)

    def store(
        self,
        index: Operand,
        value: Operand,
        when: Value | None = None,
        comment: str | None = None,
        nontemporal: bool = False,
    ) -> None:
        """`pointer[index] = value`, where `when` and every enclosing `Kernel.when` hold."""
        comments = () if comment is None else (nodes.text(comment, "a comment"),)
        effect = self._access("store", [value], index, when, (bool(nontemporal),))
        effect._note = effect._note._replace(comments=comments)

    def atomic(self, update: Update, index: Operand, value: Operand, when: Value | None = None) -> Value:
        """Updates `pointer[index]` in one step. It gives the old element, or zero where a condition is false."""
        return self._access("atomic", [value], index, when, (nodes.word(update, "update"),))

    def compare_and_swap(self, index: Operand, expected: Operand, value: Operand, when: Value | None = None) -> Value:
        """An `atomic` that writes `value` if `pointer[index]` has the bits of `expected`."""
        return self._access("compare_and_swap", [expected, value], index, when)

    def _access(
        self, op: str, data: list[Operand], index: Operand, when: Value | None, attrs: tuple[Any, ...] = (), *other: Any
    ) -> Value:
        """`data` are the elements that stand before the pointer in the operator's form, and `other` those after."""
        owner, t = self._owner, self.type.inner
        if not self.type.is_pointer or owner is None:
            raise Error(f"only a kernel's or a function's pointer reaches memory, not this {self.type}", caller())

        def make(pointer: Expr, at: Any, condition: Expr, *given: Any) -> Expr:
            elements = [nodes.typed(each, t) for each in given]
            args = (*elements[: len(data)], pointer, nodes.typed(at), condition, *elements[len(data) :])
            return nodes.checked(node(op, VOID if op == "store" else t, args, attrs))

        return owner.put(build(make, self, index, condition_of(owner, when), *data, *other))


def condition_of(owner: Recorder, extra: Value | None) -> Value | Expr:
    """What the `when` blocks around the present line ask, and `extra` too."""
    around = owner.block.condition
    if extra is None:
        return TRUE if around is None else around
    if not isinstance(extra, Value) or extra.type is not types.i1:
        raise Error(f"a condition must be a value of i1, such as a comparison, not {extra!r}", caller())
    return extra if around is None else around & extra
