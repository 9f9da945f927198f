"""Text to a verified module, with every way of failing turned into one short `Error`."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import ModuleOp, UnknownLoc, UnregisteredOp
from xdsl.ir import Block, Dialect, Operation
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRTokenKind

from ..core.collector import seldom_collecting
from ..core.errors import Error, Place, shorten, suggest
from ..core.files import LONGEST_INPUT
from ..lazy import lazy
from . import RREXPR, ExpressionOp, KernelOp
from .attributes import text_of
from .base import invalid
from .control import check_scf
from .foreign.attribute_parser import MALFORMED, AttributeParser
from .foreign.formats import FormReader
from .foreign.forms import FORMS
from .foreign.operations import keep_unverifiable, sort_properties
from .internals import peek
from .places import place_of, set_place

DEEPEST_NESTING = 48
"""Of regions."""

_PRINT_GENERIC = "if mlir-opt reads this, have it print with --mlir-print-op-generic"
_REWORDINGS = {
    r"operand is used with type (.*), but has been .* with type (.*)": r"this is \2, but is used as \1",
    r"Operation has (\d+) results, but was given (\d+) to bind.": r"this operation has \1 results, not \2",
    r"Operation \S+ terminates block in .*": "its block must end in a terminator, such as func.return",
    r"Could not parse entire input!": "expected an operation",
    r" in block definition": "expected an operation or '}'",
    r"(Exceeds the limit) .* integer string conversion.*": "this number is too long",
    r"'utf-8' codec .*": "this string is not UTF-8",
    r"bytes literal expected (.*)": r"expected a string in quotes \1",
    r"expected suffix identifier .*": "expected a name",
}
"""The messages of xDSL's that speak of its own workings."""


def _reworded(message: str) -> str:
    message = shorten(message.removeprefix("Operation does not verify: ").partition("\n")[0], 2000)
    for pattern, template in _REWORDINGS.items():
        if found := re.fullmatch(pattern, message):
            return found.expand(template)
    return message[:1].lower() + message[1:] if message[1:2].islower() else message or "this cannot be read"


class _Open(NamedTuple):
    """An operation that is being read."""

    start: int
    is_upstream: bool = False
    is_generic: bool = False
    has_form: bool = False


class _Parser(AttributeParser):
    """Gives each operation its place, and keeps those of other dialects that xDSL cannot take."""

    def __init__(self, context: Context, text: str, name: str, first_line: int) -> None:
        super().__init__(context, "", name)
        self._name, self._first_line = name, first_line
        self._lines = text.split("\n")
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open: list[_Open] = []
        self._doubtful: list[Operation] = []
        self._source = Input(text, name)

    def place(self, position: int) -> Place:
        line = bisect_right(self._starts, position) - 1
        return Place(self._name, self._first_line + line, position - self._starts[line] + 1, self._lines[line])

    def module(self, implicit: bool) -> ModuleOp:
        try:
            self.start(self._source)
            module = ModuleOp([]) if peek(self).kind is MLIRTokenKind.EOF else self.parse_module(implicit)
        except ParseError as error:
            raise self._explain(error) from None
        except RecursionError:
            raise Error("brackets are nested too deeply", self.place(self.pos)) from None
        except MALFORMED as error:
            raise Error(_reworded(str(error)), self.place(self._open[-1].start if self._open else self.pos)) from None
        keep_unverifiable(module, self._doubtful)
        return module

    def _explain(self, error: ParseError) -> Error:
        position, message = error.span.start, error.msg
        if message.startswith("values used but not defined"):
            name, values = next(iter(self.forward_ssa_references.items()))
            users = [use.operation for value in values.values() for use in value.uses]
            return Error(f"%{name} is not defined", min(filter(None, map(place_of, users)), default=None))
        # What is missing at the end of an operation is noticed only at the start of the next.
        place = self.place(position)
        if not self._open:
            return Error(_reworded(message), place)
        op = self._open[-1]
        start = self.place(op.start)
        is_on_next_line = place.line > start.line and not place.text[: place.column - 1].strip()
        if is_on_next_line and not start.text.rstrip().endswith("{"):
            place = start._replace(column=len(start.text.rstrip()) + 1)
        may_be_newer = op.is_upstream and not op.is_generic and re.search("[Ee]xpected|custom format", message)
        message = _reworded(message)
        return Error(f"{message.removesuffix('.')}; {_PRINT_GENERIC}" if may_be_newer else message, place)

    def parse_operation(self) -> Operation:
        self._open.append(_Open(self.pos))
        if len(self._open) > DEEPEST_NESTING:
            self.raise_error(f"regions are nested more than {DEEPEST_NESTING} deep")
        was_generic = self.is_generic
        op = super().parse_operation()
        self.is_generic = was_generic
        start, is_upstream, is_generic, has_form = self._open.pop()
        if isinstance(op.location, UnknownLoc):
            set_place(op, self.place(start))
        if is_upstream and (is_generic or has_form):
            sort_properties(op)
            self._doubtful.append(op)
        return op

    def operation_class(self, name: str, known: type[Operation] | None, is_generic: bool) -> type[Operation]:
        name, start = known.name if known and not issubclass(known, UnregisteredOp) else name, self._open[-1].start
        is_upstream = not name.startswith(("rrexpr.", "rrgpu."))
        form = None if is_generic else FORMS.get(name)
        if known is None and not (is_upstream and (is_generic or form)):
            hint = suggest(name, [*FORMS, *(op.name for op in (*self.ctx.loaded_ops, *RREXPR.operations))])
            advice = f"{' Otherwise' if hint else ';'} {_PRINT_GENERIC}" if is_upstream and "rrexpr" not in hint else ""
            self.raise_error(f"unknown operation '{name}'{hint}{advice}", start)
        self._open[-1] = _Open(start, is_upstream, is_generic, form is not None)
        self.is_generic = is_upstream and is_generic
        made = super().operation_class(name, known, is_generic)
        return cast(type[Operation], FormReader(form, made)) if form else made


_XDSL_DIALECTS = get_all_dialects()
_OUR_DIALECTS = {
    "rrexpr": lambda: RREXPR,
    "rrgpu": lazy("amdgpu.dialect.ops", "RRGPU"),
}


def new_context(others: Mapping[str, Callable[[], Dialect]] = _XDSL_DIALECTS) -> Context:
    """A context that loads our dialects and others as they are met."""
    context = Context()
    for name, factory in {**others, **_OUR_DIALECTS}.items():
        context.register_dialect(name, factory)
    return context


def read(text: str, context: Context, name: str, first_line: int = 1, implicit_module: bool = True) -> ModuleOp:
    """A module that is not yet verified."""
    if len(text) > LONGEST_INPUT:
        raise Error(f"{name} is longer than {LONGEST_INPUT >> 20} MiB")
    text = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()
    return _Parser(context, text, name, first_line).module(implicit_module)


def verify(module: Operation) -> None:
    """xDSL's verifier, with the place of the offending operation and without a dump of the module."""
    symbols: set[tuple[object, object]] = set()
    finished: set[object] = set()
    for op in module.walk(region_first=True):
        if op.regions and (name := text_of(op.properties.get("sym_name"))):
            if (op.parent, name) in symbols:
                raise invalid(op, f"@{name} is defined twice")
            symbols.add((op.parent, name))
        finished.add(op)
        if isinstance(op, ExpressionOp | KernelOp):
            # These say all that the IRDL definitions would, and more plainly.
            op.check()
            if isinstance(op, ExpressionOp):
                op.check_order()
            _check_outer_operands(op, finished)
            if op.next_op is not None or isinstance(op.parent_op(), KernelOp | ModuleOp):
                continue
        check_scf(op)
        try:
            op.verify(verify_nested_ops=False)
        except Error as error:
            raise Error(error.message, error.place or place_of(op)) from None
        except Exception as error:  # Some of xDSL's verifiers raise `Exception` itself.
            raise Error(f"{op.name}: {_reworded(str(error))}", place_of(op)) from None


def _check_outer_operands(op: Operation, finished: set[object]) -> None:
    """A value from another block must come from a region around `op`, and earlier if its block is around `op` too."""
    for operand in op.operands:
        owner = operand.owner
        block = owner if isinstance(owner, Block) else owner.parent
        if block is not op.parent and block is not None and block.parent is not None:
            too_late = owner is not block and owner not in finished and block.is_ancestor(op)
            if too_late or not block.parent.is_ancestor(op):
                raise invalid(op, "uses a value that is not defined before it, in its region or one around it")


@seldom_collecting()
def parse(text: str, name: str = "<input>") -> ModuleOp:
    """A verified module. `name` is the file that messages speak of."""
    if not isinstance(text, str):
        raise Error(f"expected MLIR text, not {type(text).__name__}")
    module = read(text, new_context(), name)
    verify(module)
    return module


def as_module(source: str | ModuleOp) -> ModuleOp:
    """Text parsed, or a caller's module verified. The caller's module is not copied."""
    if not isinstance(source, ModuleOp):
        return parse(source)
    verify(source)
    return source
