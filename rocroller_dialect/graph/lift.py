"""xDSL operations to a graph."""

from collections.abc import Iterator
from typing import Any

from xdsl.ir import Block, Operation, SSAValue

from ..core.datatypes import VOID
from ..core.errors import Error, suggest
from ..ops import ExpressionOp, KernelOp
from ..ops.base import invalid
from ..ops.places import place_of
from ..ops.types import from_xdsl
from .body import LARGEST_GRID, LARGEST_WORKGROUP, Body, Launch, Note
from .expr import TRUE, Expr, constant, node

_AXES = {"x": 0, "y": 1, "z": 2}
_OUTER_DEPTH = 32
"""How far to look into values of an enclosing block, for shapes, ranges and what is known at launch."""


class Lifter:
    """Lifts one block. Afterwards `nodes` has the node of each of its values."""

    def __init__(self, kernel: Launch | None = None) -> None:
        self.body = Body(kernel=kernel)
        self.nodes: dict[SSAValue, Expr] = {}
        self.arguments: dict[str, Expr] = kernel.arguments if kernel else {}
        self._slots = {offset: name for name, offset in kernel.offsets.items()} if kernel else {}

    def block(self, block: Block) -> Body:
        for position, op in enumerate(block.ops, start=1):
            if isinstance(op, ExpressionOp):
                self._ours(op, position)
            else:
                self._foreign(op, position)
        return self.body

    def value(self, value: SSAValue, depth: int = _OUTER_DEPTH) -> Expr:
        """The node of a value. One from outside the block is looked into, `depth` operations deep."""
        if (found := self.nodes.get(value)) is None:
            op = value.owner
            if isinstance(op, ExpressionOp) and (depth or not op.operands) and op.OPERATOR.effect != "read":
                found = self._node(op, tuple(self.value(operand, depth - 1) for operand in op.operands))
            else:
                found = node("value", from_xdsl(value.type) or VOID, (), (value, 0))
            self.body.outer.setdefault(found, value)
            self.nodes[value] = found
        return found

    def _ours(self, op: ExpressionOp, position: int) -> None:
        body = self.body
        expr = self._node(op, tuple([self.nodes.get(operand) or self.value(operand) for operand in op._operands]))
        name = None
        if op.results:
            self.nodes[op.results[0]] = expr
            name = op.results[0].name_hint
        if expr.op == "command_arg":
            if expr not in body.notes:
                body.declared.append(expr)
            if body.kernel:
                body.kernel.signature.setdefault(expr.attrs[0], expr)
        elif expr.op == "workgroups" and body.kernel:
            body.kernel.grid = expr.args
        elif expr.op == "define_arg":
            self.arguments[expr.attrs[0]] = expr.args[0]
        if expr.type is VOID and not (expr.op == "workgroups" and body.kernel):
            body.roots.append(expr)
        comments = () if op.comment is None else (op.comment,)
        if earlier := body.notes.get(expr):
            body.notes[expr] = earlier._replace(comments=tuple(dict.fromkeys(earlier.comments + comments)))
        else:
            others = tuple(item for item in op.attributes.items() if item[0] != "comment")
            body.notes[expr] = Note(position, place_of(op), name, comments, others)

    def _node(self, op: ExpressionOp, args: tuple[Expr, ...]) -> Expr:
        name, t, kernel = op.OPERATOR.name, op.type, self.body.kernel
        attrs: tuple[Any, ...] = op.attrs
        match name:
            case "workitem_id":
                attrs += (kernel.workgroup_size[_AXES[attrs[0]]] if kernel else LARGEST_WORKGROUP,)
            case "workgroup_id":
                attrs += (kernel.max_workgroups[_AXES[attrs[0]]] if kernel else LARGEST_GRID,)
            case "kernel_arg":
                attrs += (self._definition(op, attrs[0]),)
            case "load_kernarg":
                attrs += (self._definition(op, self._slots.get(attrs[0])),)
            case "load":
                args += (TRUE, constant(0, t))[len(args) - 2 :]
            case "store":
                args += (TRUE,)[len(args) - 3 :]
        if name == "load" or t is VOID:
            attrs += (len(self.body.roots),)
        return node(name, t, args, attrs)

    def _definition(self, op: ExpressionOp, name: str | None) -> Expr | None:
        found = None if name is None else self.arguments.get(name)
        if found and found.type is not op.type:
            raise invalid(op, f"reads '{name}', which was defined as {found.type}")
        return found

    def _foreign(self, op: Operation, position: int) -> None:
        operands = [operand for user in op.walk() for operand in user.operands]
        if op.successors:
            operands += _used_in_other_blocks(op)
        ours = (v for v in operands if isinstance(v.owner, ExpressionOp) and v.owner.parent is op.parent)
        used = tuple(dict.fromkeys(v for v in ours if v in self.nodes))
        epoch = len(self.body.roots)
        root = node("foreign", VOID, tuple(self.nodes[value] for value in used), (op, used, epoch))
        self.body.roots.append(root)
        self.body.notes[root] = Note(position, place_of(op))
        for result in op.results:
            self.nodes[result] = node("value", from_xdsl(result.type) or VOID, (), (result, epoch + 1))


def _used_in_other_blocks(branch: Operation) -> Iterator[SSAValue]:
    """A branch stands for the blocks that follow it, and so keeps alive what they use."""
    block = branch.parent
    assert block is not None
    for op in block.ops:
        for result in op.results:
            if any(block.find_ancestor_op_in_block(use.operation) is None for use in result.uses):
                yield result


def lift_launch(op: KernelOp) -> Launch:
    """A kernel as its launch region describes it. Lifting the body adds what that declares."""
    kernel = Launch(op.sym_name, op.workgroup_size, op.max_workgroups, place_of(op))
    for block in op.launch.blocks:
        launch = Lifter(kernel).block(block)
        kernel.notes = launch.notes
        for root in launch.roots:
            if root.op == "define_arg":
                kernel.define(root.attrs[0], root.args[0])
                if root.attrs[1] is not None:
                    kernel.offsets[root.attrs[0]] = root.attrs[1]
    return kernel


def lift_kernel(op: KernelOp) -> Body:
    return Lifter(lift_launch(op)).block(op.body.block)


def kernels(module: Operation) -> Iterator[KernelOp]:
    """The kernels of a module, nested ones too, without a walk through their bodies."""
    for region in module.regions:
        for block in region.blocks:
            for op in block.ops:
                if isinstance(op, KernelOp):
                    yield op
                elif op.regions:
                    yield from kernels(op)


def find_function(module: Operation, name: str) -> Block:
    """The body of `func.func @name`. Lifted, its last root is the `func.return`."""
    functions = {getattr(op.properties["sym_name"], "data", ""): op for op in module.walk() if op.name == "func.func"}
    if name not in functions:
        raise Error(f"there is no func.func @{name}{suggest(str(name), functions)}")
    if len(functions[name].regions[0].blocks) != 1:
        raise Error(f"@{name} must have a body of one block", place_of(functions[name]))
    return functions[name].regions[0].block
