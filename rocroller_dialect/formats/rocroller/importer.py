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
from .document import SKIPPED, Node, documents
from .reader import Reader

MOST_OPERATIONS = 500_000
LONE_NAME = "expression"
_GRAPH, _HALVES = ".kernel_graph", ("control", "coordinates")
GRID_NAMES = tuple(f"workitem_count_{axis}" for axis in "xyz")


def import_yaml(
    text: str, name: str, fnuz: bool = False, open_type: Type | None = None, with_graphs: bool = False
) -> ModuleOp:
    reader = Reader(fnuz, open_type)
    found = documents(text, name, SKIPPED if with_graphs else SKIPPED | {_GRAPH})
    parts = [part for document in found if not document.is_null for part in _parts(document)]
    if not parts:
        raise Error(f"{name} has no expression and no kernel metadata")
    functions: dict[str, func.FuncOp] = {}
    room = MOST_OPERATIONS
    for number, part in enumerate(parts):
        own_name = part.get(".name")
        prefix = f"{own_name.text if own_name else f'entry_{number}'}." if len(parts) > 1 else ""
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
    """Each lone expression, kernel or kernel graph."""
    if isinstance(document.value, dict) and "amdhsa.kernels" in document.value:
        return document["amdhsa.kernels"].items
    parts = document.items if document.is_list else [document]
    for part in parts:
        if not isinstance(part.value, dict) or not part.value.keys() & {"type", ".args", ".workitem_count", *_HALVES}:
            raise part.error("expected an expression with a 'type', a kernel's metadata with '.args', or its graph")
    return parts


def _in_graph(graph: Node) -> Iterator[tuple[str, Node]]:
    """Each expression of a node or an edge, with a name such as `control_27_condition`."""
    for half in filter(graph.get, _HALVES):
        for element in graph[half]["elements"].items:
            for key, value in element.keys.items():
                name = f"{half}_{element['id'].text}_{key}"
                items = {f"{name}_{n}": each for n, each in enumerate(value.items)} if value.is_list else {name: value}
                yield from ((label, item) for label, item in items.items() if _is_expression(item))


def _is_expression(item: Node) -> bool:
    return isinstance(item.value, dict) and "type" in item.value


def _expressions(part: Node, reader: Reader) -> Iterator[tuple[str, Node, Expr]]:
    if _is_expression(part):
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
    yield from ((name, item, reader.expression(item)) for name, item in _in_graph(part.get(_GRAPH) or part))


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
