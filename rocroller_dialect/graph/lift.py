"""xDSL operations to a graph."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from xdsl import ir
from xdsl.ir import Block, Operation, SSAValue

from ..core.datatypes import VOID, Type
from ..core.errors import Error
from ..core.operators import Effect, Operator
from ..ops import ExpressionOp, KernelOp
from ..ops.attributes import text_of
from ..ops.base import invalid
from ..ops.control import ForOp
from ..ops.places import place_of
from ..ops.syntax import form_of
from ..ops.types import from_xdsl
from .body import LARGEST_GRID, LARGEST_WORKGROUP, Body, Launch, Note
from .control import Control, Region, carried_params, counter, param
from .expr import TRUE, Expr, constant, node
from .nodes import CommandArg, DefineArg, ForeignValue
from .regions import RegionBuilder
from .scopes import START

_AXES = {"x": 0, "y": 1, "z": 2}
_OUTER_DEPTH = 32
"""How far to look into values of an enclosing block, for shapes, ranges and what is known at launch."""


class Lifter:
    """Lifts one block. Afterwards `nodes` has the node of each of its values.

    With `into_regions`, loops and branches become nodes. Without, they are as opaque as other dialects' operations.
    """

    def __init__(self, kernel: Launch | None = None, into_regions: bool = False) -> None:
        self.body = Body(kernel=kernel)
        self.nodes: dict[SSAValue, Expr] = {}
        self.arguments: dict[str, Expr] = kernel.arguments if kernel else {}
        self._slots = {offset: name for name, offset in kernel.offsets.items()} if kernel else {}
        self._into_regions = into_regions
        self._positions, self._allocations = count(1), count()

    def block(self, block: Block) -> Body:
        top = RegionBuilder()
        self._operations(block.ops, top)
        self.body.roots = top.effects
        return self.body

    def value(self, value: SSAValue, depth: int = _OUTER_DEPTH) -> Expr:
        """The node of a value. One from outside the block is looked into, `depth` operations deep."""
        if (found := self.nodes.get(value)) is None:
            op = value.owner
            if isinstance(op, ExpressionOp) and (depth or not op.operands) and _is_same_everywhere(op.OPERATOR):
                found = self._node(op, tuple(self.value(operand, depth - 1) for operand in op.operands))
            else:
                found = node("value", from_xdsl(value.type) or VOID, (), (value, START))
            self.body.outer.setdefault(found, value)
            self.nodes[value] = found
        return found

    def _values(self, values: Iterable[SSAValue]) -> list[Expr]:
        return [self.nodes.get(value) or self.value(value) for value in values]

    def _operations(self, ops: Iterable[Operation], into: RegionBuilder) -> None:
        for op in ops:
            if isinstance(op, ExpressionOp):
                self._ours(op, into)
            elif self._into_regions and is_construct(op):
                self._construct(op, into)
            else:
                self._foreign(op, into)

    def _ours(self, op: ExpressionOp, into: RegionBuilder) -> None:
        body, kernel = self.body, self.body.kernel
        expr = self._node(op, tuple(self._values(op.operands)))
        if expr.op == "workgroups" and kernel:
            kernel.grid = expr.args
        else:
            expr = into.put(expr)
        if isinstance(expr, CommandArg):
            if expr not in body.notes:
                body.declared.append(expr)
            if kernel:
                kernel.signature.setdefault(expr.name, expr)
        elif isinstance(expr, DefineArg):
            self.arguments[expr.name] = expr.definition
        if op.results:
            self.nodes[op.results[0]] = expr
        self._note(expr, op, op.results[0].name_hint if op.results else None)

    def _note(self, expr: Expr, op: Operation, name: str | None = None) -> None:
        comment = text_of(op.attributes.get("comment"))
        comments = () if comment is None else (comment,)
        if earlier := self.body.notes.get(expr):
            self.body.notes[expr] = earlier.with_comments(comments)
        else:
            others = tuple(item for item in op.attributes.items() if item[0] != "comment")
            self.body.notes[expr] = Note(next(self._positions), place_of(op), name, comments, others)

    def _node(self, op: ExpressionOp, args: tuple[Expr, ...]) -> Expr:
        """The node of an operation, with no anchor yet."""
        name, t, kernel = op.OPERATOR.name, op.type, self.body.kernel
        attrs: tuple[Any, ...] = op.attrs
        match name, attrs:
            case "workitem_id", (axis,):
                attrs += (kernel.workgroup_size[_AXES[axis]] if kernel else LARGEST_WORKGROUP,)
            case "workgroup_id", (axis,):
                attrs += (kernel.max_workgroups[_AXES[axis]] if kernel else LARGEST_GRID,)
            case "kernel_arg", (argument,):
                attrs += (self._definition(op, argument),)
            case "load_kernarg", (offset,):
                attrs += (self._definition(op, self._slots.get(offset)),)
            case "alloc_lds", _:
                attrs += (next(self._allocations),)
        if op.OPERATOR.effects & Effect.MEMORY:
            args += omitted_operands(name, t)[len(args) :]
        return node(name, t, args, attrs)

    def _definition(self, op: ExpressionOp, name: str | None) -> Expr | None:
        found = None if name is None else self.arguments.get(name)
        if found and found.type is not op.type:
            raise invalid(op, f"reads '{name}', which was defined as {found.type}")
        return found

    def _construct(self, op: Operation, into: RegionBuilder) -> None:
        operands = self._values(op.operands)
        control: Control
        if isinstance(op, ForOp):
            start, stop, step, *inits = operands
            trip = into.nested(is_loop=True)
            carried = carried_params(trip.scope, inits)
            body = self._region(op.body, trip, [counter(trip.scope, start, stop, step), *carried])
            control = into.add_for(start, stop, step, inits, body)
        elif op.name == "scf.while":
            before, after = op.regions
            trip = into.nested(is_loop=True)
            test = self._region(before, trip, [param(trip.scope, n, init.type) for n, init in enumerate(operands)])
            self.nodes.update(zip(after.block.args, test.yields[1:]))
            control = into.add_while(operands, test, self._region(after, trip.nested()))
        else:
            then, otherwise = (self._region(arm, into.nested()) for arm in op.regions)
            control = into.add_if(operands[0], then, otherwise)
        # Its position follows its contents, so that what is moved out of it stands just before it.
        self._note(control, op)
        self._name(op, op.results, control.results)

    def _region(self, source: ir.Region, into: RegionBuilder, params: Sequence[Expr] = ()) -> Region:
        if not source.blocks:
            return into.region()
        assert source.parent is not None
        self._name(source.parent, source.block.args, params)
        *ops, terminator = source.block.ops
        self._operations(ops, into)
        return into.region(params, self._values(terminator.operands))

    def _name(self, op: Operation, values: Sequence[SSAValue], exprs: Sequence[Expr]) -> None:
        for value, expr in zip(values, exprs):
            self.nodes[value] = expr
            self.body.notes[expr] = Note(next(self._positions), place_of(op), value.name_hint)

    def _foreign(self, op: Operation, into: RegionBuilder) -> None:
        operands = [operand for user in op.walk() for operand in user.operands]
        if op.successors:
            operands += _used_in_other_blocks(op)
        used = tuple(dict.fromkeys(value for value in operands if self._is_rewritten(value)))
        root = into.add("foreign", VOID, self._values(used), (op, used))
        self.body.notes[root] = Note(next(self._positions), place_of(op))
        for result in op.results:
            self.nodes[result] = node("value", from_xdsl(result.type) or VOID, (), (result, into.anchor))

    def _is_rewritten(self, value: SSAValue) -> bool:
        """Whether writing the body back gives another SSA value in its place."""
        expr = self.nodes.get(value)
        return expr is not None and not isinstance(expr, ForeignValue) and self.body.outer.get(expr) is not value


def is_construct(op: Operation) -> bool:
    """Whether an operation is a loop or a branch over our types."""
    if op.name not in (ForOp.name, "scf.while", "scf.if"):
        return False
    return all(from_xdsl(t) for t in (*op.operand_types, *op.result_types))


def omitted_operands(op: str, t: Type) -> tuple[Any, ...]:
    """What the operands of an access are where its text leaves them out, with None for those that it cannot."""
    required = (None,) * form_of(op).required
    return (*required, TRUE, constant(0, t)) if op == "load" else (*required, TRUE)


def _is_same_everywhere(operator: Operator) -> bool:
    return not operator.convergent and operator.effects in (Effect.NONE, Effect.DECLARES)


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
            if isinstance(root, DefineArg):
                kernel.define(root.name, root.definition)
                if root.offset is not None:
                    kernel.offsets[root.name] = root.offset
    return kernel


def lift_kernel(op: KernelOp) -> Body:
    return Lifter(lift_launch(op), into_regions=True).block(op.body.block)


def kernels(module: Operation) -> Iterator[KernelOp]:
    """The kernels of a module, nested ones too, without a walk through their bodies."""
    for region in module.regions:
        for block in region.blocks:
            for op in block.ops:
                if isinstance(op, KernelOp):
                    yield op
                elif op.regions:
                    yield from kernels(op)


def required_kernels(module: Operation, purpose: str) -> list[KernelOp]:
    """At least one. `purpose` is a verb, for the message."""
    if found := list(kernels(module)):
        return found
    is_unconverted = any(op.name == "gpu.func" for op in module.walk())
    raise Error(f"there is no rrexpr.kernel to {purpose}" + "; run convert-gpu-to-rrexpr first" * is_unconverted)
