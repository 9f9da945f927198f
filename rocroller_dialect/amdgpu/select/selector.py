"""The state of selection, and the table of handlers that the other modules fill.

Nodes are selected in order, operands first, and every one gets instructions. A handler that fuses an operand
simply reads that operand's own operands, and the back end drops the instruction that is left with no use:

    t = x << 2        v_lshlrev_b32 t, 2, x            (dropped)
    y = t + z         v_lshl_add_u32 y, x, 2, z

A value narrower than 32 bits has junk above it, unless `words.extension` says otherwise. An `i1` is a lane mask.
In a handler, `s` is the selector and `e` is the node.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

from ...core.datatypes import I1, Type
from ...core.errors import Error, UnsupportedError
from ...core.targets import Feature
from ...graph.aliases import Aliases
from ...graph.body import Body
from ...graph.control import Control, Region
from ...graph.expr import Expr, bare, is_copy
from ...graph.nodes import CommandArg, Select, WorkitemId
from ...graph.place import Placement
from ...graph.scopes import TOP, Scope
from ..lower.fields import locate
from ..machine import SGPR, VGPR, MachineKernel, Modified, Modifier, Register
from .scalar_loads import find_scalar_loads

Word = Register | int
Value = Word | tuple[Word, ...]
"""Registers, a constant's bits, or words that are gathered only if some user needs them side by side."""
WORD_MASK = 0xFFFF_FFFF

Handler = Callable[["Selector", Any], Value | None]
"""Its second parameter is of the class that its operators' nodes have."""
HANDLERS: dict[tuple[str, str], Handler] = {}
_Handler = TypeVar("_Handler", bound=Handler)


def selects(family: str, *ops: str) -> Callable[[_Handler], _Handler]:
    """Registers a handler for operators on a `family` of types, or on `any` that has no handler of its own."""

    def register(handler: _Handler) -> _Handler:
        HANDLERS.update({(op, family): handler for op in ops})
        return handler

    return register


def family(expr: Expr) -> str:
    """`vector`, `float`, `truth`, `wide` or `word`, by the result and the first operand."""
    result = expr.type
    first = expr.args[0].type if expr.args and not isinstance(expr, Select) else result
    if result.is_vector or first.is_vector:
        return "vector"
    if result.is_float or first.is_float:
        return "float"
    if first is I1:
        return "truth"
    return "wide" if 64 in (result.bits, first.bits) else "word"


class Selector:
    def __init__(self, body: Body, kernel: MachineKernel) -> None:
        self.body, self.kernel, self.target = body, kernel, kernel.target
        self.emit, self.emit_all = kernel.emit, kernel.emit_all
        self.placement = Placement(body)
        self.values: dict[Expr, Value] = {}
        self.users = _find_users(self.placement)
        """The users of each bare node. A construct is the user of what its regions yield."""
        self.uniform_masks: set[Expr] = set()
        """The bare truth values whose masks are all ones or all zeros."""
        self.aliases = Aliases(body)
        # The code around a fragment may have stored anywhere.
        is_fragment = kernel.surroundings is not None
        self.scalar_loads = set() if is_fragment else find_scalar_loads(self.placement, self.aliases, self.target)
        self.low_products: dict[frozenset[Word], Register] = {}
        """The low words of the 64-bit products so far, by their factors."""
        self.net_costs: dict[Expr, float] = {}
        """What each node that had a choice of instructions costs, less what it saves."""
        self.takes_in_another: set[Expr] = set()
        """The float operations that do an operand's work too, and so save nothing if a user takes them in."""
        self._gathered: dict[tuple[Word, ...], Register] = {}
        ids = [expr for expr in self.placement.order[TOP] if isinstance(expr, WorkitemId)]
        self.last_dimension = max((each.dimension for each in ids), default=0)
        """The last dimension whose work-item id is read."""

    def run(self) -> None:
        notes = self.body.notes
        for argument in self.body.declared:
            self.kernel.comments += notes[argument].comments if argument in notes else ()
        self._select_scope(TOP)

    @contextmanager
    def within(self, control: Control, region: Region) -> Iterator[None]:
        """Selects a region, for the caller to finish. What it leaves in registers is then forgotten."""
        products, gathered = dict(self.low_products), dict(self._gathered)
        self._select_scope(region.inner)
        self.kernel.place = self.body.place(control)
        yield
        self.low_products, self._gathered = products, gathered

    def _select_scope(self, scope: Scope) -> None:
        for expr in self.placement.order[scope]:
            if isinstance(expr, CommandArg):
                continue
            if note := self.body.notes.get(expr):
                self.kernel.place = note.place
                self.kernel.comments += note.comments
            if (value := self._select(expr)) is not None:
                self.values[expr] = value

    def _select(self, expr: Expr) -> Value | None:
        if expr.value is not None:
            is_true = expr.type is I1 and expr.value
            return self.all_lanes if is_true else expr.value & expr.type.mask
        if is_copy(expr):
            return self.values[expr.args[0]]
        handler = HANDLERS.get((expr.op, family(expr))) or HANDLERS.get((expr.op, "any"))
        if handler is None:
            raise self.unsupported(expr)
        return handler(self, expr)

    def unsupported(self, expr: Expr) -> Error:
        types = ", ".join(dict.fromkeys(str(e.type) for e in (*expr.args, expr)))
        return UnsupportedError(f"{self.target} cannot run rrexpr.{expr.op} on {types}", self.body.place(expr))

    def has(self, feature: Feature) -> bool:
        return feature in self.target.features

    @property
    def all_lanes(self) -> int:
        """The mask that is true everywhere."""
        return (1 << self.target.wave_size) - 1

    def width(self, t: Type) -> int:
        """How many registers a value fills."""
        return self.target.mask_words if t is I1 else t.words

    def words(self, expr: Expr) -> tuple[Word, ...]:
        value = self.values[expr]
        if isinstance(value, int):
            return tuple((value >> 32 * index) & WORD_MASK for index in range(self.width(expr.type)))
        return value if isinstance(value, tuple) else tuple(value.words())

    def word(self, expr: Expr, index: int = 0) -> Word:
        return self.words(expr)[index]

    def field(self, expr: Expr, width: int) -> tuple[Word, int]:
        """A word, and the offset in it, at which the low `width` bits of a value can be read with no instruction."""
        source, offset = locate(expr, width)
        return self.word(source, offset // 32), offset % 32

    def _value_of(self, source: Expr | Value) -> Value:
        return self.values[source] if isinstance(source, Expr) else source

    def operand(self, source: Expr | Value) -> Word:
        """A whole value as one operand."""
        value = self._value_of(source)
        if not isinstance(value, tuple):
            return value
        if (whole := _as_one_operand(value)) is not None:
            return whole
        if value not in self._gathered:
            self._gathered[value] = self.kernel.gather(SGPR if self.is_scalar(value) else VGPR, value)
        return self._gathered[value]

    def register(self, expr: Expr) -> Register:
        """A whole value in registers, even if it is constant."""
        operand = self.operand(expr)
        return operand if isinstance(operand, Register) else self.kernel.gather(SGPR, self.words(expr))

    def is_scalar(self, *sources: Expr | Value) -> bool:
        """Whether the scalar unit can read all of these. Some uniform values are in VGPRs."""
        for source in sources:
            value = self._value_of(source)
            for word in value if isinstance(value, tuple) else (value,):
                if isinstance(word, Register) and word.file is VGPR:
                    return False
        return True

    def emit_with(
        self,
        mnemonic: str,
        operands: Iterable[Word | Modified],
        modifiers: Mapping[str, Modifier],
        old: Word | None = None,
    ) -> list[Register]:
        """`emit_all`, for modifiers that are data."""
        return self.emit_all(mnemonic, *operands, old=old, guard=None, alias=None, **modifiers)

    def runs_as_often(self, user: Expr, operand: Expr) -> bool:
        """If not, the operand is computed outside a loop, and a user that takes it in saves nothing."""
        home = self.placement.home
        return home[user].loop_depth == home[bare(operand)].loop_depth

    def is_only_user(self, user: Expr, operand: Expr) -> bool:
        """Whether an operand's instruction goes, and with it as much work, if the user takes it in."""
        return self.runs_as_often(user, operand) and all(other is user for other in self.users[bare(operand)])


def _find_users(placement: Placement) -> dict[Expr, list[Expr]]:
    users: dict[Expr, list[Expr]] = {}
    for user in chain.from_iterable(placement.order.values()):
        if isinstance(user, Control):
            used = [*user.operands, *(value for region in user.regions for value in region.yields)]
        else:
            used = [] if is_copy(user) else list(user.args)
        for value in used:
            users.setdefault(bare(value), []).append(user)
    return users


def _as_one_operand(words: tuple[Word, ...]) -> Word | None:
    """Words that need no gathering: a single one, a 64-bit constant, or registers that are side by side already."""
    match words:
        case (only,):
            return only
        case (int(low), int(high)):
            return high << 32 | low
        case (Register() as first, *_) if first.start + len(words) <= first.whole.width:
            run = first.whole.slice(first.start, len(words))
            return run if tuple(run.words()) == words else None
    return None
