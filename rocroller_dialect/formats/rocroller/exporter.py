"""A module to rocRoller's YAML: a lone expression, or metadata for several functions or for kernels."""

import io
from collections.abc import Iterator
from typing import Any, cast

import yaml
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp

from ...core.errors import Error
from ...graph.body import Body
from ...graph.expr import Expr, node
from ...graph.lift import Lifter, kernels, lift_kernel, lift_launch
from ...graph.nodes import Foreign
from ...ops import ExpressionOp, KernelOp
from ...ops.lookup import find_function
from ...ops.types import from_xdsl
from .document import DEEPEST_NESTING
from .importer import GRID_NAMES
from .writer import Tree, Writer, direction

MOST_WRITTEN = 200_000
"""Mappings and lists in a file without aliases, where a shared value is written out at every use."""

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_NULL = {"is-null": True}


def export_yaml(module: ModuleOp, fnuz: bool = False, aliases: bool = False) -> str:
    functions = [op for op in module.walk() if isinstance(op, func.FuncOp) and op.body.blocks]
    if found := list(kernels(module)):
        document = {"amdhsa.version": [1, 2], "amdhsa.kernels": [_kernel(kernel, fnuz) for kernel in found]}
    elif functions:
        document = _functions(functions, Writer(fnuz, {}))
    else:
        raise Error("there is no function or kernel to export")
    if not aliases and _is_too_large(document):
        problem = f"written out as a tree, the expressions have more than {MOST_WRITTEN:,} mappings and lists"
        raise Error(f"{problem}; use -t 'rocroller{{aliases=true}}'")
    text: str = yaml.emit(_events(document, aliases), Dumper=_DUMPER, width=1 << 30, allow_unicode=True)
    return text


def _results(function: func.FuncOp) -> Iterator[tuple[str, Expr, Body]]:
    """rocRoller's expressions have no parameters, so those of a function become command arguments."""
    name, lifter = function.sym_name.data, Lifter()
    block = find_function(function, name)
    taken = {op.key for op in block.ops if isinstance(op, ExpressionOp) and op.OPERATOR.name == "command_arg"}
    for parameter in block.args:
        label = parameter.name_hint or f"arg{parameter.index}"
        while label in taken:
            label += "_"
        taken.add(label)
        if t := from_xdsl(parameter.type):
            lifter.nodes[parameter] = node("command_arg", t, (), (label, None, 1, False))
    body = lifter.block(block)
    if len(body.roots) > 1:
        raise Error("cannot export this: a function may hold only expressions", body.place(body.roots[0]))
    returned = cast(Foreign, body.roots[0]).operation.operands
    for index, value in enumerate(returned):
        yield name if len(returned) == 1 else f"{name}_{index}", lifter.value(value), body


def _functions(functions: list[func.FuncOp], writer: Writer) -> Tree:
    results: dict[str, tuple[Expr, Body]] = {}
    for name, value, body in (result for function in functions for result in _results(function)):
        if name in results:
            raise Error(f"two results would be named '{name}'", body.place(body.roots[0]))
        results[name] = value, body
    trees = {name: writer.tree(value, body) for name, (value, body) in results.items()}
    if len(trees) == 1:
        return next(iter(trees.values()))
    values = {name: value for name, (value, _) in results.items() if name not in GRID_NAMES}
    arguments = _arguments(values, _layout(values), trees, writer)
    return {".workitem_count": [trees.get(name, _NULL) for name in GRID_NAMES], ".args": arguments}


def _kernel(op: KernelOp, fnuz: bool) -> Tree:
    """What the host computes. With no kernel arguments yet, each command argument is one."""
    kernel = lift_launch(op) if op.launch.blocks else lift_kernel(op).kernel
    assert kernel is not None
    values, body = kernel.arguments or kernel.signature, Body(notes=kernel.notes, kernel=kernel)
    offsets = kernel.offsets if kernel.offsets.keys() == values.keys() else _layout(values)
    writer = Writer(fnuz, offsets)
    for argument in kernel.signature.values():
        writer.tree(argument, body)
    trees = {name: writer.tree(value, body) for name, value in values.items()}
    counts = [writer.tree(count * size, body) for count, size in zip(kernel.grid or (), kernel.workgroup_size)]
    return {
        ".name": kernel.name,
        ".workgroup_size": list(kernel.workgroup_size),
        ".workitem_count": counts or [_NULL] * 3,
        ".args": _arguments(values, offsets, trees, writer),
    }


def _layout(values: dict[str, Expr]) -> dict[str, int]:
    offsets, end = {}, 0
    for name, value in values.items():
        size = max(value.type.size, 4)
        offsets[name] = -(-end // size) * size
        end = offsets[name] + size
    return offsets


def _arguments(values: dict[str, Expr], offsets: dict[str, int], trees: dict[str, Tree], writer: Writer) -> list[Tree]:
    entries = []
    for name in sorted(values, key=offsets.__getitem__):
        t = values[name].type
        entry = {".name": name, ".size": t.size, ".offset": offsets[name], ".expression": trees[name]}
        entry[".variableType"] = writer.variable_type(t)
        if t.is_pointer:
            entry |= {".address_space": "global", ".actual_access": direction(t)}
        entries.append(entry | {".value_kind": "global_buffer" if t.is_pointer else "by_value"})
    return entries


def _children(item: Any) -> list[Any]:
    return [part for pair in item.items() for part in pair] if isinstance(item, dict) else item


def _is_too_large(document: Tree) -> bool:
    """Counting is far quicker than writing, so the refusal comes at once."""
    stack: list[Any] = [document]
    for _ in range(MOST_WRITTEN):
        stack += [child for child in _children(stack.pop()) if isinstance(child, dict | list)]
        if not stack:
            return False
    return True


def _shared(document: Tree) -> set[int]:
    seen, shared, stack = set(), set(), [document]
    while stack:
        if isinstance(item := stack.pop(), dict | list):
            if id(item) in seen:
                shared.add(id(item))
            else:
                seen.add(id(item))
                stack += _children(item)
    return shared


def _events(document: Tree, aliases: bool) -> Iterator[yaml.Event]:
    """PyYAML's own walk recurses."""
    shared, anchors = _shared(document) if aliases else set(), dict[int, str]()
    scalars: Any = yaml.SafeDumper(io.StringIO())
    yield from (yaml.StreamStartEvent(), yaml.DocumentStartEvent(explicit=True))
    stack: list[tuple[Iterator[Any], yaml.Event]] = [(iter([document]), yaml.DocumentEndEvent(explicit=True))]
    while stack:
        item = next(stack[-1][0], None)
        if item is None:
            yield stack.pop()[1]
        elif id(item) in anchors:
            yield yaml.AliasEvent(anchors[id(item)])
        elif isinstance(item, dict | list):
            if len(stack) > DEEPEST_NESTING:
                raise Error(f"an expression is nested more than {DEEPEST_NESTING:,} deep")
            anchor = anchors.setdefault(id(item), f"e{len(anchors)}") if id(item) in shared else None
            start, end = _MAPPING if isinstance(item, dict) else _SEQUENCE
            yield start(anchor, None, True, flow_style=not _is_outline(item))
            stack.append((iter(_children(item)), end()))
        else:
            scalar = scalars.represent_data(item)
            # A name that would read back as a number or a truth value is quoted.
            is_plain = scalars.resolve(yaml.ScalarNode, scalar.value, (True, False)) == scalar.tag
            yield yaml.ScalarEvent(None, None, (is_plain, True), scalar.value)
    yield yaml.StreamEndEvent()


def _is_outline(item: Any) -> bool:
    """Metadata is written a key to a line, and each expression on one line."""
    first = item[0] if isinstance(item, list) and item else item
    return isinstance(first, dict) and any(key.startswith((".", "amdhsa.")) for key in first)


_MAPPING = (yaml.MappingStartEvent, yaml.MappingEndEvent)
_SEQUENCE = (yaml.SequenceStartEvent, yaml.SequenceEndEvent)
