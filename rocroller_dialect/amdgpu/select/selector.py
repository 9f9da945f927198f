"""The state of selection, and the table of handlers that the other modules fill.

Nodes are selected in order, operands first, and every one gets instructions. A handler that fuses an operand
simply reads that operand's own operands, and the back end drops the instruction that is left with no use.

A value narrower than 32 bits has junk above it, unless `extension` says otherwise. An `i1` is a lane mask.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ...core.datatypes import I1, UI32, Kind, Type, integer, vector
from ...core.errors import Error, UnsupportedError
from ...core.operators import Level
from ...core.targets import Feature
from ...graph.body import Body
from ...graph.expr import TRUE, Expr, bare, is_copy, node
from ...graph.nodes import Store
from ...graph.place import Placement
from ...graph.scopes import TOP
from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, Trait, Unit
from ..lower.aliases import alias_classes
from ..machine import SGPR, VGPR, MachineKernel, Modified, Modifier, Register

Word = Register | int
Value = Word | tuple[Word, ...]
"""Registers, a constant's bits, or words that are gathered only if some user needs them side by side."""

Handler = Callable[["Selector", Expr], Value | None]
HANDLERS: dict[tuple[str, str], Handler] = {}


def selects(family: str, *ops: str) -> Callable[[Handler], Handler]:
    """Registers a handler for operators on a `family` of types, or on `any` that has no handler of its own."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update({(op, family): handler for op in ops})
        return handler

    return register


def family(expr: Expr) -> str:
    """`vector`, `float`, `truth`, `wide` or `word`, by the result and the first operand."""
    result = expr.type
    first = expr.args[0].type if expr.args and expr.op != "select" else result
    if result.is_vector or first.is_vector:
        return "vector"
    if result.is_float or first.is_float:
        return "float"
    return "truth" if first is I1 else "wide" if 64 in (result.bits, first.bits) else "word"


def instruction(mnemonic: str, t: Type, *args: Expr, **modifiers: Modifier) -> Expr:
    """A node for one machine instruction, with which lowering can say what `rrexpr` cannot.

    One operand more than the instruction has is the `old` value. With the type `i1`, the result is its mask.
    """
    return node("instruction", t, args, (mnemonic, *modifiers.items()))


def locate(expr: Expr, width: int) -> tuple[Expr, int]:
    """A value, and the offset in it, at which the low `width` bits of `expr` lie within one word."""
    source, offset = expr, 0
    while True:
        inner = bare(source)
        if inner.op == "convert" and inner.type.is_integer and inner.args[0].type.is_integer:
            step = 0 if inner.args[0].type.bits >= offset + width else None
        elif inner.op in ("lshr", "ashr") and inner.type.is_integer:
            step = inner.args[1].value and inner.args[1].value % inner.type.bits
        elif inner.op == "shl" and inner.type.is_integer and inner.args[1].value is not None:
            step = -amount if (amount := inner.args[1].value % inner.type.bits) <= offset else None
        elif inner.op == "and" and inner.type.is_integer and inner.type is not I1:
            step = 0 if not ~(inner.args[1].value or 0) >> offset & (1 << width) - 1 else None
        else:
            step = inner.attrs[0] * inner.type.bits if inner.op == "element" else None
        if step is None or (offset + step) % 32 + width > 32 or inner.args[0].type is I1:
            return inner, offset
        if offset + step + width > inner.args[0].type.bits or offset + width > inner.type.bits:
            return inner, offset
        source, offset = inner.args[0], offset + step


def word_at(source: Expr, offset: int) -> Expr | None:
    """The word of a value that holds the bit at `offset`, if an integer type can name it."""
    bits = source.type.bits
    if bits in (8, 16, 32):
        return source.reinterpret(integer(bits, signed=False)).convert(UI32)
    return None if bits % 32 else source.reinterpret(vector(bits // 32, UI32)).element(offset // 32)


def _is_stored(value: Expr, user: Expr) -> bool:
    return user.op == "store" and bare(user.args[0]) is value


class Choice(NamedTuple):
    """One way to compute a node. `absorbs` are the operands whose instructions it does as well."""

    mnemonic: str
    operands: tuple[Expr | Word | Modified, ...]
    absorbs: tuple[Expr, ...] = ()
    modifiers: tuple[tuple[str, Modifier], ...] = ()


class Selector:
    def __init__(self, body: Body, kernel: MachineKernel) -> None:
        self.body, self.kernel, self.target = body, kernel, kernel.target
        self.emit, self.emit_all = kernel.emit, kernel.emit_all
        self.order = [expr for expr in Placement(body).order[TOP] if expr.op != "command_arg"]
        self.values: dict[Expr, Value] = {}
        self.users: dict[Expr, list[Expr]] = {}
        """The users of each bare node."""
        self.uniform_masks: set[Expr] = set()
        """The bare truth values whose masks are all ones or all zeros."""
        self.aliases = alias_classes(body)
        self._first_stores: dict[int | None, int] = {}
        """The epoch of the first store of each alias class."""
        for root in body.roots:
            if isinstance(root, Store):
                self._first_stores.setdefault(self.aliases.get(root), root.anchor.epoch)
        self.low_products: dict[frozenset[Word], Register] = {}
        """The low words of the 64-bit products so far, by their factors."""
        self._net_cost: dict[Expr, float] = {}
        self._gathered: dict[tuple[Word, ...], Register] = {}
        self.dimensions = max(("xyz".index(e.attrs[0]) for e in self.order if e.op == "workitem_id"), default=0)
        """The last dimension whose work-item id is read."""
        for user in self.order:
            if not is_copy(user):
                for arg in user.args:
                    self.users.setdefault(bare(arg), []).append(user)

    def run(self) -> None:
        kernel, notes = self.kernel, self.body.notes
        kernel.comments += (comment for arg in self.body.declared if arg in notes for comment in notes[arg].comments)
        for expr in self.order:
            if note := notes.get(expr):
                kernel.place = note.place
                kernel.comments += note.comments
            if expr.value is not None:
                truth = -expr.value & (1 << self.target.wave_size) - 1
                self.values[expr] = truth if expr.type is I1 else expr.value & expr.type.mask
            elif is_copy(expr):
                self.values[expr] = self.values[expr.args[0]]
            else:
                handler = HANDLERS.get((expr.op, family(expr))) or HANDLERS.get((expr.op, "any"))
                if handler is None:
                    raise self.unsupported(expr)
                if (value := handler(self, expr)) is not None:
                    self.values[expr] = value

    def unsupported(self, expr: Expr, targets: Iterable[str] = ()) -> Error:
        types = ", ".join(dict.fromkeys(str(e.type) for e in (*expr.args, expr)))
        elsewhere = f"; {names} can" if (names := ", ".join(targets)) else ""
        message = f"{self.target} cannot run rrexpr.{expr.op} on {types}{elsewhere}"
        return UnsupportedError(message, self.body.place(expr))

    def has(self, feature: Feature) -> bool:
        return feature in self.target.features

    def width(self, t: Type) -> int:
        """How many registers a value fills."""
        return self.target.mask_words if t is I1 else t.words

    def words(self, expr: Expr) -> tuple[Word, ...]:
        value = self.values[expr]
        if isinstance(value, int):
            return tuple(value >> 32 * index & 0xFFFFFFFF for index in range(self.width(expr.type)))
        return value if isinstance(value, tuple) else tuple(value.words())

    def word(self, expr: Expr, index: int = 0) -> Word:
        return self.words(expr)[index]

    def operand(self, source: Expr | Value) -> Word:
        """A whole value as one operand."""
        value = self.values[source] if isinstance(source, Expr) else source
        if not isinstance(value, tuple):
            return value
        first = value[0]
        if len(value) == 1:
            return first
        if len(value) == 2 and isinstance(first, int) and isinstance(value[1], int):
            return value[1] << 32 | first
        if isinstance(first, Register) and first.start + len(value) <= first.whole.width:
            run = first.whole.slice(first.start, len(value))
            if tuple(run.words()) == value:
                return run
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
            value = self.values[source] if isinstance(source, Expr) else source
            for word in value if isinstance(value, tuple) else (value,):
                if isinstance(word, Register) and word.file is VGPR:
                    return False
        return True

    def may_be_scalar_load(self, load: Expr) -> bool:
        """The scalar unit ignores `exec`, and does not see the kernel's own stores.

        The code around a fragment may have stored anywhere.
        """
        if self.kernel.surroundings is not None:
            return False
        size, alias = load.type.size, self.aliases.get(load)
        if load.level > Level.UNIFORM or load.args[2] is not TRUE:
            return False
        stores = [epoch for other, epoch in self._first_stores.items() if alias in (None, other) or other is None]
        has_size = size % 4 == 0 or (size <= 2 and self.has(Feature.SCALAR_SUBWORD_LOADS))
        return has_size and all(epoch >= load.attrs[-1].epoch for epoch in stores)

    def ends_in_vgprs(self, expr: Expr) -> bool:
        """Whether every user needs a uniform value in VGPRs, so that it may as well be computed there."""
        return all(
            _is_stored(expr, user)
            or (user.op == "concatenate" and user.level is Level.LANE and user.type.bits == 32 * len(user.args))
            or (user.op == "concatenate" and all(_is_stored(user, outer) for outer in self.users.get(user, ())))
            for user in self.users.get(expr, ())
        )

    def emit_with(
        self,
        mnemonic: str,
        operands: Iterable[Word | Modified],
        modifiers: Mapping[str, Modifier],
        old: Word | None = None,
    ) -> list[Register]:
        """`emit_all`, for modifiers that are data."""
        return self.emit_all(mnemonic, *operands, old=old, guard=None, alias=None, **modifiers)

    def is_only_user(self, user: Expr, operand: Expr) -> bool:
        return all(other is user for other in self.users[bare(operand)])

    def extension(self, expr: Expr) -> Kind | None:
        """How a narrow value is known to fill its register: as `SIGNED` or as `UNSIGNED`."""
        source = bare(expr)
        if source.op == "constant":
            return Kind.UNSIGNED
        if source.op in ("load", "load_kernarg") and source.type.bits in (8, 16):
            if source.op == "load" and source.args[3].value != 0:
                return None
            return Kind.SIGNED if source.type.is_signed else Kind.UNSIGNED
        if source.op == "convert" and source.type.is_integer and source.args[0].type.is_integer:
            wider = source.args[0]
            if wider.type.bits < 32:
                return Kind.UNSIGNED if wider.type.bits < source.type.bits and wider.low >= 0 else None
            if wider.facts.umax <= source.type.mask:
                return Kind.UNSIGNED
            if source.type.signed.min <= wider.facts.smin and wider.facts.smax <= source.type.signed.max:
                return Kind.SIGNED
        return None

    def field(self, expr: Expr, width: int) -> tuple[Word, int]:
        """A word, and the offset in it, at which the low `width` bits of a value can be read with no instruction."""
        source, offset = locate(expr, width)
        return self.word(source, offset // 32), offset % 32

    def cheapest(self, expr: Expr, choices: Iterable[Choice]) -> Register:
        """Emits the choice that costs least, counting the moves that it needs and the instructions that it saves."""
        best: tuple[float, Choice, list[Word | Modified]] | None = None
        for choice in choices:
            if OPCODES[choice.mnemonic].exists_on(self.target):
                operands = [self.operand(o) if isinstance(o, Expr) else o for o in choice.operands]
                cost = self.price(choice.mnemonic, operands, bool(choice.modifiers), self._sharing(choice))
                cost -= sum(self._saving(expr, absorbed, choice) for absorbed in choice.absorbs)
                if best is None or cost < best[0]:
                    best = cost, choice, operands
        assert best is not None
        self._net_cost[expr], choice, operands = best
        return self.emit_with(choice.mnemonic, operands, dict(choice.modifiers))[0]

    def _sharing(self, choice: Choice) -> int:
        """How many instructions may share the moves of a choice's constants."""
        large = [o for o in choice.operands if isinstance(o, Expr) and o.value is not None and abs(o.value) > 64]
        return min((len(self.users.get(constant, ())) for constant in large), default=1) or 1

    def _saving(self, user: Expr, absorbed: Expr, choice: Choice) -> float:
        inner = bare(absorbed)
        users = self.users[inner]
        # A shared operand goes away only if all its users take it in, which those of one kind are likely to.
        if len(users) > 4 or any(other.op != user.op and other not in choice.absorbs for other in users):
            return 0
        return self._net_cost.get(inner, 1) / len(users)

    def price(
        self, mnemonic: str, operands: list[Word | Modified], has_modifiers: bool = False, sharing: int = 1
    ) -> float:
        """Issue cycles, with the moves that the operands need. Those are often shared, so they count a little less."""
        opcode = OPCODES[mnemonic]
        plain = [o.operand if isinstance(o, Modified) else o for o in operands]
        scalars = {o for o in plain if isinstance(o, Register) and o.file is SGPR}
        literals = {
            o
            for o, kind in zip(plain, opcode.operands)
            if isinstance(o, int) and inline_name(o & (1 << kind.bits) - 1, kind) is None
        }
        if opcode.unit is Unit.SALU:
            return 1 + 0.9 * max(len(literals) - 1, 0)
        room = self.has(Feature.GFX12_ENCODING) or (opcode.has(Trait.SHORT) and not has_modifiers)
        moves = max(len(scalars) + len(literals) - self.target.constant_bus, 0)
        return opcode.cycles(self.target) + (0.9 * moves + 0.4 * max(len(literals) - room - moves, 0)) / sharing
