"""`Value`: an expression under construction, with Python's operators."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, NoReturn, Protocol, TypeAlias

from xdsl.ir import SSAValue

from ..core.datatypes import VOID, Type
from ..core.errors import Error
from ..graph.body import Note
from ..graph.expr import TRUE, Expr, concatenate, constant, node
from ..graph.infix import infix
from ..graph.scopes import TOP, Anchor
from . import nodes, types

Operand: TypeAlias = "Value | bool | int | float"

_POSITIONS = count(1)


class Scope(Protocol):
    """The kernel or function that a value belongs to."""

    effects: list[Value]
    conditions: list[Value]


def build(make: Callable[..., Expr], *operands: Any, scope: Scope | None = None) -> Value:
    """The value that `make` gives for the operands' nodes. Numbers are passed to it as they are."""
    sources = tuple(operand for operand in operands if isinstance(operand, Value))
    try:
        for source in sources:
            if scope and source._scope not in (None, scope):
                raise Error("these values belong to different kernels or functions")
            scope = scope or source._scope
        expr = make(*(operand._expr if isinstance(operand, Value) else operand for operand in operands))
    except Error as error:
        raise Error(error.message, nodes.caller()) from None
    return Value(expr, sources, scope)


def _binary(make: Callable[..., Expr], op: str, reflected: bool = False) -> Callable[[Value, Operand], Value]:
    def method(self: Value, other: Operand) -> Value:
        return build(make, op, other, self) if reflected else build(make, op, self, other)

    return method


def _quotient(op: str, a: Any, b: Any) -> Expr:
    expr = nodes.uniform(op, a, b)
    if expr.type.scalar.is_float:
        raise Error(f"// is for integers: divide {expr.type} with /")
    return expr


class Value:
    """Get one from a `Kernel`, a `Function`, or the builder's functions. It prints as infix.

    Integer `/` and `//` both truncate toward zero, and `%` has the dividend's sign, as on the GPU.
    """

    __slots__ = ("_expr", "_note", "_scope", "_sources")
    __array_ufunc__ = None  # NumPy's scalars then leave their operators to this class.

    def __init__(self, expr: Expr, sources: tuple[Value, ...], scope: Scope | None) -> None:
        self._expr, self._sources, self._scope = expr, sources, scope
        self._note = Note(next(_POSITIONS), nodes.caller())

    @property
    def type(self) -> Type:
        return self._expr.type

    __add__, __radd__ = _binary(nodes.uniform, "add"), _binary(nodes.uniform, "add", reflected=True)
    __sub__, __rsub__ = _binary(nodes.uniform, "sub"), _binary(nodes.uniform, "sub", reflected=True)
    __mul__, __rmul__ = _binary(nodes.uniform, "mul"), _binary(nodes.uniform, "mul", reflected=True)
    __truediv__, __rtruediv__ = _binary(nodes.uniform, "div"), _binary(nodes.uniform, "div", reflected=True)
    __floordiv__, __rfloordiv__ = _binary(_quotient, "div"), _binary(_quotient, "div", reflected=True)
    __mod__, __rmod__ = _binary(nodes.uniform, "rem"), _binary(nodes.uniform, "rem", reflected=True)
    __and__, __rand__ = _binary(nodes.uniform, "and"), _binary(nodes.uniform, "and", reflected=True)
    __or__, __ror__ = _binary(nodes.uniform, "or"), _binary(nodes.uniform, "or", reflected=True)
    __xor__, __rxor__ = _binary(nodes.uniform, "xor"), _binary(nodes.uniform, "xor", reflected=True)
    __lshift__, __rlshift__ = _binary(nodes.shift, "shl"), _binary(nodes.shift, "shl", reflected=True)
    __rshift__, __rrshift__ = _binary(nodes.shift, "ashr"), _binary(nodes.shift, "ashr", reflected=True)
    __lt__, __le__ = _binary(nodes.compare, "lt"), _binary(nodes.compare, "le")
    __gt__, __ge__ = _binary(nodes.compare, "gt"), _binary(nodes.compare, "ge")

    def __eq__(self, other: Operand) -> Value:  # type: ignore[override]
        return build(nodes.compare, "eq", self, other)

    def __ne__(self, other: Operand) -> Value:  # type: ignore[override]
        return build(nodes.compare, "ne", self, other)

    def __hash__(self) -> int:
        return id(self)

    def __divmod__(self, other: Operand) -> tuple[Value, Value]:
        return self // other, self % other

    def __neg__(self) -> Value:
        return build(nodes.uniform, "neg", self)

    def __abs__(self) -> Value:
        return build(nodes.uniform, "abs", self)

    def __invert__(self) -> Value:
        return build(lambda a: nodes.checked(~a), self)

    def __bool__(self) -> NoReturn:
        advice = "use select() or Kernel.when() for if, and & | ~ for and, or, not and a < b < c"
        raise Error(f"a value has no truth until the kernel runs: {advice}", nodes.caller())

    def __repr__(self) -> str:
        return f"{self} : {self.type}"

    def __str__(self) -> str:
        return infix(self._expr)

    def convert(self, t: Type, saturate: bool = False) -> Value:
        """The same number in another type. A vector may be given its elements' new type."""
        if self.type.is_vector and not types.checked(t).is_vector:
            t = types.vector(self.type.count, t)
        return self._unless_same(build(lambda a: a.convert(types.checked(t), bool(saturate)), self))

    def reinterpret(self, t: Type) -> Value:
        """The same bits in another type."""
        return self._unless_same(build(lambda a: a.reinterpret(types.checked(t)), self))

    def _unless_same(self, result: Value) -> Value:
        return self if result._expr is self._expr else build(nodes.checked, result)

    def bits(self, offset: int, width: int, t: Type | None = None) -> Value:
        """A view of some bits, extended by this value's sign. A float `t` reads them as its own bits."""
        offset, width = nodes.whole_number(offset, "an offset"), nodes.whole_number(width, "a width")
        own = self.type if self.type.is_integer else types.ui32 if width <= 32 else types.ui64
        return build(nodes.field, self, offset, width, types.checked(t or own))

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
            raise Error(f"'{name}' cannot name a value: use ASCII letters, digits and _", nodes.caller())
        return self._noted(name=name)

    def _noted(self, **changes: Any) -> Value:
        result = Value(self._expr, (self,), self._scope)
        result._note = result._note._replace(**changes)
        return result

    def __getitem__(self, index: Operand | slice) -> Value:
        """A pointer loads. A vector gives an element, or for a slice a shorter vector."""
        if self.type.is_pointer and not isinstance(index, slice):
            return self.load(index)
        if not self.type.is_vector or not isinstance(index, int | slice):
            raise Error(f"{self.type} cannot be indexed by {type(index).__name__}", nodes.caller())
        try:
            picked = range(self.type.count)[index]
        except (IndexError, TypeError, ValueError):
            raise Error(f"{index} is outside {self.type}", nodes.caller()) from None
        if isinstance(picked, int):
            return build(Expr.element, self, picked)
        shorter = types.vector(len(picked), self.type.inner)
        return build(lambda whole: concatenate([whole.element(each) for each in picked], shorter), self)

    def __iter__(self) -> Iterator[Value]:
        if not self.type.is_vector:
            raise Error(f"{self.type} has no elements to go through", nodes.caller())
        return (self[index] for index in range(self.type.count))

    def __setitem__(self, index: Operand, value: Operand) -> None:
        self.store(index, value)

    def load(self, index: Operand, when: Value | None = None, otherwise: Operand | None = None) -> Value:
        """`pointer[index]`. Where `when` or an enclosing `Kernel.when` is false, it gives `otherwise`, or zero."""
        scope, t = self._memory_scope(), self.type.inner

        def make(pointer: Expr, at: Any, condition: Any, other: Any) -> Expr:
            other = constant(0, t) if other is None else nodes.typed(other, t)
            return nodes.checked(
                node("load", t, (pointer, nodes.typed(at), condition, other), (False, Anchor(TOP, len(scope.effects))))
            )

        return build(make, self, index, condition_of(scope, when), otherwise)

    def store(self, index: Operand, value: Operand, when: Value | None = None, comment: str | None = None) -> None:
        """`pointer[index] = value`, where `when` and every enclosing `Kernel.when` hold."""
        scope = self._memory_scope()

        def make(stored: Any, pointer: Expr, at: Any, condition: Any) -> Expr:
            args = (nodes.typed(stored, self.type.inner), pointer, nodes.typed(at), condition)
            return nodes.checked(node("store", VOID, args, (False, Anchor(TOP, len(scope.effects)))))

        effect = build(make, value, self, index, condition_of(scope, when))
        scope.effects.append(effect if comment is None else effect.comment(comment))

    def _memory_scope(self) -> Scope:
        if not self.type.is_pointer or self._scope is None:
            raise Error(f"only a kernel's or a function's pointer reaches memory, not this {self.type}", nodes.caller())
        return self._scope


def condition_of(scope: Scope, extra: Value | None) -> Value | Expr:
    """What holds inside the scope's `when` blocks, and `extra` too."""
    if extra is None:
        return scope.conditions[-1] if scope.conditions else TRUE
    if not isinstance(extra, Value) or extra.type is not types.i1:
        raise Error(f"a condition must be a value of i1, such as a comparison, not {extra!r}", nodes.caller())
    return scope.conditions[-1] & extra if scope.conditions else extra


def notes_of(roots: Iterable[Value]) -> dict[Expr, Note]:
    """What was said about each node under the roots: its first place and name, and all its comments."""
    reached = {id(root): root for root in roots}
    waiting = list(reached.values())
    while waiting:
        for source in waiting.pop()._sources:
            if id(source) not in reached:
                reached[id(source)] = source
                waiting.append(source)
    notes: dict[Expr, Note] = {}
    for value in sorted(reached.values(), key=lambda value: value._note.position):
        note, first = value._note, notes.get(value._expr, value._note)
        comments = tuple(dict.fromkeys(first.comments + note.comments))
        notes[value._expr] = first._replace(name=note.name or first.name, comments=comments)
    return notes
