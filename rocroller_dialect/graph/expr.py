"""The nodes of the expression graph.

Nodes are interned: equal expressions are one object, so `is` compares them and sharing needs no pass.
A node's `attrs` are the attributes of its operator's form, in order. `nodes.py` and `control.py` name them, and
the few more that the graph adds. Accesses, effects and convergent operations end theirs with an `Anchor`.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from operator import attrgetter
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from ..core.datatypes import I1, UI32, Kind, Type
from ..core.facts import Facts, anything, exactly, transfer
from ..core.operators import ACROSS_LANES, FOLDABLE, OPERATORS, Effect, Level
from ..core.semantics import floats
from ..core.semantics.scalar import compute
from .scopes import TOP, Anchor, Scope

_LEVELS = {name: row.level for name, row in OPERATORS.items()}
_LEVELS |= {"value": Level.LANE, "foreign": Level.LANE, "remainder": Level.CONSTANT}
_LEVELS |= dict.fromkeys(("instruction", "region", "for", "while", "if"), Level.UNIFORM)
_CLASSES: dict[str, type["Expr"]] = {}


class Expr:
    """Build one with `node`, the functions below, or operators. `>>` fills by the type's sign."""

    __slots__ = (
        "__weakref__",
        "_facts",
        "_is_total",
        "anchor",
        "args",
        "attrs",
        "level",
        "op",
        "scope",
        "type",
        "value",
    )

    def __init_subclass__(cls, ops: str = "") -> None:
        """The nodes of the operators that `ops` lists are of this class."""
        _CLASSES.update(dict.fromkeys(ops.split(), cls))

    def __init__(self, op: str, type_: Type, args: tuple["Expr", ...], attrs: tuple[Any, ...]) -> None:
        self.op, self.type, self.args, self.attrs = op, type_, args, attrs
        self.value: int | None = attrs[0] if op == "constant" else None
        self.anchor: Anchor | None = attrs[-1] if attrs and type(attrs[-1]) is Anchor else None
        self.level: Level = self.own_level()
        self.scope: Scope = self.own_scope()
        """The outermost scope in which it can be computed. It is invariant in every loop within that."""
        self._facts: Facts | None = None
        self._is_total = False

    def own_level(self) -> Level:
        level = _LEVELS[self.op]
        for arg in self.args:
            if arg.level > level:
                level = arg.level
        return level

    def own_scope(self) -> Scope:
        if self.anchor is not None:
            return self.anchor.scope
        scope = TOP
        for arg in self.args:
            if arg.scope.depth > scope.depth:
                scope = arg.scope
        return scope

    def own_facts(self) -> Facts:
        """Computes `facts`, once those of the inputs are known."""
        t, args = self.type, self.args
        if self.value is not None:
            return exactly(self.value, t.bits)
        if self.op in FOLDABLE and t.bits <= 64:
            return transfer(self.op, t, tuple([a.facts for a in args]), tuple([a.type for a in args]), self.attrs)
        return anything(t.bits)

    def own_totality(self) -> bool:
        """Computes `is_total`, once that of the inputs is known."""
        return all(each._is_total for each in self.inputs)

    @property
    def inputs(self) -> tuple["Expr", ...]:
        """What it is computed from: its operands, or a kernel argument's definition."""
        return self.args

    @property
    def key(self) -> Any:
        """What a leaf is known by: its name, tag, index, axis, register or offset."""
        return self.attrs[0]

    def has(self, effect: Effect) -> bool:
        """Whether its operator has any of these effects. Those within a construct do not count."""
        row = OPERATORS.get(self.op)
        return row is not None and bool(row.effects & effect)

    @property
    def is_convergent(self) -> bool:
        """Whether its result depends on which lanes are active."""
        return self.op in ACROSS_LANES

    @property
    def facts(self) -> Facts:
        return self._facts or _find_facts(self)

    @property
    def is_total(self) -> bool:
        """Whether this is sure to be defined."""
        return bool(self.facts) and self._is_total

    @property
    def low(self) -> int:
        """The least value that this can have, by its type's sign."""
        return self.facts.smin if self.type.is_signed else self.facts.umin

    @property
    def high(self) -> int:
        return self.facts.smax if self.type.is_signed else self.facts.umax

    def with_args(self, args: Iterable["Expr"]) -> "Expr":
        new = tuple(args)
        return self if new == self.args else node(self.op, self.type, new, self.attrs)

    def anchored(self, anchor: Anchor) -> "Expr":
        """The same node in another place."""
        return node(self.op, self.type, self.args, (*(self.attrs[:-1] if self.anchor else self.attrs), anchor))

    def like(self, other: "Expr | int") -> "Expr":
        """`other`, with a number made a constant of this type."""
        return other if isinstance(other, Expr) else number(other, self.type)

    def apply(self, op: str, *others: "Expr | int") -> "Expr":
        """An operation whose operands and result all have this type."""
        return node(op, self.type, (self, *map(self.like, others)))

    def shift(self, op: str, amount: "Expr | int") -> "Expr":
        return node(op, self.type, (self, amount if isinstance(amount, Expr) else constant(amount, UI32)))

    def compare(self, predicate: str, other: "Expr | int") -> "Expr":
        return node("cmp", I1, (self, self.like(other)), (predicate,))

    def convert(self, t: Type, saturate: bool = False) -> "Expr":
        return self if t is self.type and not saturate else node("convert", t, (self,), (saturate,))

    def reinterpret(self, t: Type) -> "Expr":
        return self if t is self.type else node("reinterpret", t, (self,))

    def extract(self, offset: int, width: int, t: Type | None = None) -> "Expr":
        return node("bitfield_extract", t or self.type, (self,), (offset, width))

    def element(self, index: int) -> "Expr":
        return node("element", self.type.inner, (self,), (index,))

    def assume(self, low: int, high: int) -> "Expr":
        """This value, known to lie in a range wherever it matters."""
        low, high = max(low, self.low), min(high, self.high)
        if low > high or (low, high) == (self.low, self.high):
            return self
        return node("assume", self.type, self.args if self.op == "assume" else (self,), ((low, high),))

    def __add__(self, other: "Expr | int") -> "Expr":
        return self.apply("add", other)

    def __sub__(self, other: "Expr | int") -> "Expr":
        return self.apply("sub", other)

    def __mul__(self, other: "Expr | int") -> "Expr":
        return self.apply("mul", other)

    def __truediv__(self, other: "Expr | int") -> "Expr":
        return self.apply("div", other)

    def __mod__(self, other: "Expr | int") -> "Expr":
        return self.apply("rem", other)

    def __and__(self, other: "Expr | int") -> "Expr":
        return self.apply("and", other)

    def __or__(self, other: "Expr | int") -> "Expr":
        return self.apply("or", other)

    def __xor__(self, other: "Expr | int") -> "Expr":
        return self.apply("xor", other)

    def __neg__(self) -> "Expr":
        return self.apply("neg")

    def __invert__(self) -> "Expr":
        return self.apply("not")

    def __lshift__(self, amount: "Expr | int") -> "Expr":
        return self.shift("shl", amount)

    def __rshift__(self, amount: "Expr | int") -> "Expr":
        return self.shift("ashr" if self.type.scalar.is_signed else "lshr", amount)

    def __reduce__(self) -> tuple[Any, ...]:
        return _last_node, (as_rows([self])[0],)

    def __repr__(self) -> str:
        return f"<{self.op} {' '.join(str(attr) for attr in self.attrs[:1])}: {self.type}>"


_NODES: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
_NEW_NODE = Lock()


def node(op: str, t: Type, args: tuple[Expr, ...] = (), attrs: tuple[Any, ...] = ()) -> Expr:
    """The one node with these parts. Nothing is checked or folded."""
    key = (op, t, args, attrs)
    found = _NODES.get(key)
    if found is None:
        with _NEW_NODE:
            found = _NODES.setdefault(key, _CLASSES.get(op, Expr)(op, t, args, attrs))
    return found


def constant(value: int, t: Type) -> Expr:
    """A constant with the low bits of `value`."""
    return node("constant", t, (), (t.wrap(value),))


def number(value: float, t: Type) -> Expr:
    """The constant nearest to a number; a vector gets it in every element."""
    element = floats.encode(value, t.scalar) if t.scalar.is_float else int(value)
    return constant(t.join([element] * t.count) if t.is_vector else element, t)


def select(condition: Expr, a: Expr, b: Expr | int) -> Expr:
    return node("select", a.type, (condition, a, a.like(b)))


def concatenate(parts: Sequence[Expr], t: Type) -> Expr:
    return node("concatenate", t, tuple(parts))


TRUE, FALSE = constant(1, I1), constant(0, I1)


def fold(expr: Expr) -> Expr | None:
    """The constant that an operation on constants gives, unless it is undefined."""
    if expr.level or expr.op not in FOLDABLE:
        return None
    value = compute(expr.op, expr.type, [a.value for a in expr.args], [a.type for a in expr.args], expr.attrs)
    return None if value is None else constant(value, expr.type)


def folded(expr: Expr) -> Expr:
    return fold(expr) or expr


Edges = Callable[[Expr], Sequence[Expr]]
OPERANDS: Edges = attrgetter("args")
INPUTS: Edges = attrgetter("inputs")
"""Leads on through kernel arguments, to their definitions."""


def postorder(roots: Iterable[Expr], skip: Container[Expr] = (), edges: Edges = OPERANDS) -> list[Expr]:
    """Each node under `roots` once, operands first and left to right. It does not enter those in `skip`."""
    order: list[Expr] = []
    seen: set[Expr] = set()
    stack: list[tuple[Expr | None, Any]] = [(None, iter(roots))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in seen and arg not in skip:
                seen.add(arg)
                if below := edges(arg):
                    stack.append((arg, iter(below)))
                    break
                order.append(arg)
        else:
            if (finished := stack.pop()[0]) is not None:
                order.append(finished)
    return order


def count_uses(nodes: Iterable[Expr]) -> dict[Expr, int]:
    """How many times each node is an operand of one of `nodes`."""
    uses: dict[Expr, int] = {}
    for user in nodes:
        for arg in user.args:
            uses[arg] = uses.get(arg, 0) + 1
    return uses


def definition(expr: Expr) -> Expr | None:
    """What the host computes for a `kernel_arg` or `load_kernarg`."""
    return None if expr.args else next(iter(expr.inputs), None)


Row = tuple[str, Type, tuple[int, ...], tuple[Any, ...]]
"""A node whose operands, or else its definition, are given as the numbers of earlier rows."""


def as_rows(roots: Iterable[Expr]) -> tuple[list[Row], dict[Expr, int]]:
    """A graph as rows, which pickle without recursion, and the number of each node's row."""
    rows: list[Row] = []
    numbers: dict[Expr, int] = {}
    for expr in postorder(roots, edges=INPUTS):
        numbers[expr] = len(rows)
        attrs = (*expr.attrs[:-1], None) if definition(expr) else expr.attrs
        rows.append((expr.op, expr.type, tuple(numbers[each] for each in expr.inputs), attrs))
    return rows, numbers


def from_rows(rows: Iterable[Row]) -> list[Expr]:
    """The node of each row."""
    nodes: list[Expr] = []
    for op, t, inputs, attrs in rows:
        args = tuple(nodes[number] for number in inputs)
        is_defined = args and op in ("kernel_arg", "load_kernarg")
        nodes.append(node(op, t, (), (*attrs[:-1], *args)) if is_defined else node(op, t, args, attrs))
    return nodes


def _last_node(rows: list[Row]) -> Expr:
    return from_rows(rows)[-1]


def is_copy(expr: Expr) -> bool:
    """Whether a node has exactly its operand's bits."""
    if expr.op == "convert":
        source = expr.args[0].type
        return source.bits == expr.type.bits and source.is_integer and expr.type.is_integer
    return expr.op in ("assume", "reinterpret", "local_copy")


def bare(expr: Expr) -> Expr:
    """The node that computes these bits. Ask `expr` itself for facts: it may know more."""
    while is_copy(expr):
        expr = expr.args[0]
    return expr


def with_range_of(new: Expr, old: Expr) -> Expr:
    """`new`, which equals `old` wherever that is defined, with the range that only `old` was known to have."""
    t, known, wanted = new.type, new.facts, old.facts
    if t.kind not in Kind.INT or new.value is not None:
        return new
    if wanted.umax - wanted.umin <= wanted.smax - wanted.smin:
        view, bounds, is_news = t.unsigned, wanted[:2], wanted.umin > known.umin or wanted.umax < known.umax
    else:
        view, bounds, is_news = t.signed, wanted[2:4], wanted.smin > known.smin or wanted.smax < known.smax
    return new.convert(view).assume(*bounds).convert(t) if is_news else new


class _WithFacts(Container[Expr]):
    def __contains__(self, expr: Any) -> bool:
        return expr._facts is not None


_WITH_FACTS = _WithFacts()


def _find_facts(root: Expr) -> Facts:
    for expr in postorder([root], _WITH_FACTS, INPUTS):
        expr._is_total = expr.own_totality()
        expr._facts = expr.own_facts()
    return root.facts
