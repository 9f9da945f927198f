"""A file of rocRoller's to a module, with one function for each expression."""

from collections.abc import Iterator

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region, SSAValue

from ...core.datatypes import Type
from ...core.errors import Error, Place
from ...graph.body import Note
from ...graph.expr import Expr, postorder
from ...ops import OPERATIONS
from ...ops.places import set_name, set_place
from ...ops.types import to_xdsl
from .document import Node, documents
from .reader import Reader

MOST_OPERATIONS = 500_000
LONE_NAME = "expression"
GRID_NAMES = tuple(f"workitem_count_{axis}" for axis in "xyz")


def import_yaml(text: str, name: str, fnuz: bool = False, open_type: Type | None = None) -> ModuleOp:
    reader = Reader(fnuz, open_type)
    parts = [part for document in documents(text, name) if not document.is_null for part in _parts(document)]
    if not parts:
        raise Error(f"{name} has no expression and no kernel metadata")
    functions: dict[str, func.FuncOp] = {}
    room = MOST_OPERATIONS
    for part in parts:
        prefix = f"{part['.name'].text}." if len(parts) > 1 else ""
        for label, item, value in _expressions(part, reader):
            nodes = postorder([value])
            room -= len(nodes)
            if room < 0:
                raise item.error(f"the module would have more than {MOST_OPERATIONS:,} operations")
            if prefix + label in functions or not label:
                raise item.error(f"the name '{label}' is {'used twice' if label else 'empty'}")
            functions[prefix + label] = _function(prefix + label, nodes, reader.notes, item.place)
    return ModuleOp(list(functions.values()))


def _parts(document: Node) -> list[Node]:
    """Each lone expression or kernel."""
    if isinstance(document.value, dict):
        if "amdhsa.kernels" in document.value:
            return document["amdhsa.kernels"].items
        if document.value.keys() & {"type", ".args", ".workitem_count"}:
            return [document]
    raise document.error("expected an expression with a 'type', or a kernel's metadata with '.args'")


def _expressions(part: Node, reader: Reader) -> Iterator[tuple[str, Node, Expr]]:
    if "type" in part.keys:
        yield LONE_NAME, part, reader.expression(part)
        return
    grid, arguments = part.get(".workitem_count"), part.get(".args")
    for name, item in zip(GRID_NAMES, grid.items if grid else ()):
        if not item.is_null:
            yield name, item, reader.expression(item)
    for entry in arguments.items if arguments else ():
        # The runtime fills the hidden arguments, which have no names.
        if not ((kind := entry.get(".value_kind")) and kind.text.startswith("hidden_")):
            yield entry[".name"].text, entry, reader.argument(entry)


def _function(name: str, nodes: list[Expr], notes: dict[Expr, Note], place: Place) -> func.FuncOp:
    block, values = Block(), dict[Expr, SSAValue]()
    places: dict[Expr, Place | None] = {}
    for expr in reversed(nodes):
        places[expr] = notes[expr].place if expr in notes else places.get(expr, place)
        places.update(dict.fromkeys(expr.args, places[expr]))
    for expr in nodes:
        op = OPERATIONS[expr.op].of([values[arg] for arg in expr.args], expr.type, expr.attrs)
        set_place(op, places[expr])
        op.check()
        block.add_op(op)
        values[expr] = op.result
        if expr in notes and (label := notes[expr].name):
            set_name(op.result, label)
    block.add_op(func.ReturnOp(values[nodes[-1]]))
    function = func.FuncOp(name, ((), (to_xdsl(nodes[-1].type),)), Region(block))
    set_place(function, place)
    return function
