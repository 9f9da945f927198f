"""`-t dot`: the expression graph for Graphviz."""

from collections.abc import Iterator
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.utils.target import Target

from ..core.errors import shorten
from ..core.operators import FIELDS, Level
from ..graph.lift import Lifter
from ..ops import ConstantOp, ExpressionOp
from ..ops.attributes import literal_text, text_of

_COLOURS = {
    Level.CONSTANT: ("translate", "#e0e0e0"),
    Level.LAUNCH: ("launch", "#b8e0b0"),
    Level.UNIFORM: ("execute, once a wave", "#b0d0f0"),
    Level.LANE: ("execute, in each lane", "#ffd0a0"),
}
_LONGEST_LINE = 80


class DotTarget(Target):
    """Prints each kernel and function as a Graphviz graph, coloured by the earliest time at which a value is known."""

    name = "dot"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        output.writelines(f"{line}\n" for line in _Drawing(module).lines())


def _quoted(*lines: str) -> str:
    """A label. Graphviz reads backslashes, quotes and HTML's entities in one."""
    printable = ("".join(c if c.isprintable() else " " for c in shorten(line, _LONGEST_LINE)) for line in lines if line)
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in printable)
    return '"{}"'.format("\\n".join(escaped))


def _summary(op: Operation) -> str:
    if isinstance(op, ConstantOp):
        return literal_text(op.attrs[0], op.type)
    if not isinstance(op, ExpressionOp):
        return op.name
    words = [op.OPERATOR.name]
    for field, value in zip(map(FIELDS.__getitem__, op.FORM.fields), op.attrs):
        if value != field.default:
            words += [field.keyword, "" if value is True else str(list(value) if isinstance(value, tuple) else value)]
    return " ".join(filter(None, words))


def _caption(value: SSAValue) -> str:
    return f"%{value.name_hint} : {value.type}" if value.name_hint else str(value.type)


class _Drawing:
    def __init__(self, module: ModuleOp) -> None:
        self._module = module
        self._names: dict[Operation | SSAValue, str] = {}
        self._edges: list[str] = []
        self._arguments: dict[str | int, str] = {}
        """The node that defines each kernel argument, by name and by offset."""

    def lines(self) -> Iterator[str]:
        yield "digraph rrexpr {"
        yield '  node [shape=box, style="filled,rounded", fillcolor=white, fontname=Helvetica];'
        yield '  subgraph cluster_key { label="known at";'
        for level, (meaning, colour) in _COLOURS.items():
            yield f'    key{level} [label="{meaning}", fillcolor="{colour}"];'
        yield "  }"
        yield from self._contents(self._module, "  ")
        yield from self._edges
        yield "}"

    def _name(self, item: Operation | SSAValue) -> str:
        return self._names.setdefault(item, f"n{len(self._names)}")

    def _contents(self, parent: Operation, indent: str) -> Iterator[str]:
        for block in (block for region in parent.regions for block in region.blocks):
            lifter = Lifter()
            lifter.block(block)
            for argument in block.args:
                yield f"{indent}{self._name(argument)} [label={_quoted(_caption(argument))}, shape=ellipse];"
            for op in block.ops:
                if op.operands or op.results or not op.regions:
                    yield indent + self._node(op, lifter)
                if op.regions:
                    symbol = text_of(op.properties.get("sym_name"))
                    label = _quoted(f"{op.name} @{symbol}" if symbol else op.name)
                    yield f"{indent}subgraph cluster_{self._name(op)} {{ label={label};"
                    yield from self._contents(op, indent + "  ")
                    yield indent + "}"

    def _node(self, op: Operation, lifter: Lifter) -> str:
        name, fill = self._name(op), ""
        is_ordered = len(op.operands) > 1 and not (isinstance(op, ExpressionOp) and op.OPERATOR.commutes)
        for position, operand in enumerate(op.operands):
            source = self._name(operand.owner if isinstance(operand.owner, Operation) else operand)
            self._edges.append(f"  {source} -> {name}{f' [label={position}]' if is_ordered else ''};")
        if isinstance(op, ExpressionOp):
            level = max(lifter.value(value).level for value in op.results or op.operands)
            fill = f', fillcolor="{_COLOURS[level if op.results else max(level, op.OPERATOR.level)][1]}"'
            if op.OPERATOR.name == "define_arg":
                self._arguments.update(dict.fromkeys(op.attrs, name))
            elif op.OPERATOR.name in ("kernel_arg", "load_kernarg") and op.key in self._arguments:
                self._edges.append(f"  {self._arguments[op.key]} -> {name} [style=dashed];")
        label = _quoted(_summary(op), *map(_caption, op.results), text_of(op.attributes.get("comment")) or "")
        return f"{name} [label={label}{fill}];"
