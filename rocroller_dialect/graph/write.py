"""A graph back to xDSL operations."""

from collections.abc import Callable, Container, Iterator, Sequence

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block, Operation, SSAValue

from ..core.datatypes import VOID
from ..ops import OPERATIONS, KernelOp
from ..ops.control import ForOp, YieldOp
from ..ops.places import set_name, set_place
from ..ops.types import to_xdsl
from .body import Body, Launch, Note
from .control import Control, For, Region, Result, While, all_effects
from .expr import Expr, node, postorder
from .lift import omitted_operands
from .nodes import Access, DefineArg, Foreign, ForeignValue
from .place import Placement
from .regions import RegionBuilder
from .scopes import TOP, Anchor, Scope

_NO_NOTE = Note()


def operations(body: Body, values: dict[Expr, SSAValue] | None = None) -> Iterator[Operation]:
    """The operations of a body in order; `values` gets each node's value. Other dialects' are the originals."""
    return _Writer(body, {} if values is None else values).operations(TOP)


class _Writer:
    def __init__(self, body: Body, values: dict[Expr, SSAValue]) -> None:
        body.spread_notes()
        self._notes, self._placement, self._values = body.notes, Placement(body), values
        values.update(body.outer)
        # A condition of true and an `else` of zero are not written, so their constants may have no use.
        self._used = {arg for expr in self._placement.home for arg in _written_args(expr)}

    def operations(self, scope: Scope) -> Iterator[Operation]:
        for expr in self._placement.order[scope]:
            if isinstance(expr, ForeignValue):
                self._values[expr] = expr.ssa_value
            elif isinstance(expr, Foreign):
                yield _rewired(expr, self._values)
            elif isinstance(expr, Control):
                yield self._construct(expr)
            elif not isinstance(expr, Result) and (expr.value is None or expr in self._used):
                yield self._operation(expr)

    def _operation(self, expr: Expr) -> Operation:
        written = _written_args(expr)
        op = OPERATIONS[expr.op].of(self._values_of(written), expr.type, expr.attrs)
        note = self._notes.get(expr, _NO_NOTE)
        for omitted in expr.args[len(written) :]:
            if omitted not in self._used:
                note = note._replace(comments=self._notes.get(omitted, _NO_NOTE).comments + note.comments)
        _annotate(op, note)
        if op.results:
            self._values[expr] = op.results[0]
        return op

    def _construct(self, control: Control) -> Operation:
        from xdsl.dialects import scf  # Straight-line kernels do without it.

        op: Operation
        operands = self._values_of(control.operands)
        if isinstance(control, For):
            start, stop, step, *inits = operands
            op = ForOp(start, stop, step, inits, self._block(control.body, control.body.params, YieldOp))
        elif isinstance(control, While):
            # The body sees only what the test passes on, so the loop may get more results.
            passed = control.test.yields[1:]
            passed += tuple(each for each in self._placement.captures.get(control.body.inner, ()) if each not in passed)
            before = self._block(control.test, control.carried, scf.ConditionOp, (control.condition, *passed))
            after = self._block(control.body, passed, scf.YieldOp)
            op = scf.WhileOp(operands, after.arg_types, [before], [after])
        else:
            then, otherwise = (self._block(arm, (), scf.YieldOp) for arm in control.regions)
            is_empty = not control.regions[1].args
            types = [to_xdsl(result.type) for result in control.results]
            op = scf.IfOp(operands[0], types, [then], None if is_empty else [otherwise])
        _annotate(op, self._notes.get(control, _NO_NOTE))
        self._bind(control.results, op.results)
        return op

    def _block(
        self,
        region: Region,
        arguments: Sequence[Expr],
        terminator: Callable[..., Operation],
        given: Sequence[Expr] | None = None,
    ) -> Block:
        """Ends with `given`, or else the region's yields."""
        block = Block(arg_types=[to_xdsl(each.type) for each in arguments])
        shadowed = {each: self._values[each] for each in arguments if each in self._values}
        self._bind(arguments, block.args)
        block.add_ops(self.operations(region.inner))
        block.add_op(terminator(*self._values_of(region.yields if given is None else given)))
        self._values.update(shadowed)
        return block

    def _bind(self, exprs: Sequence[Expr], values: Sequence[SSAValue]) -> None:
        for expr, value in zip(exprs, values):
            self._values[expr] = value
            if name := self._notes.get(expr, _NO_NOTE).name:
                set_name(value, name)

    def _values_of(self, exprs: Sequence[Expr]) -> list[SSAValue]:
        return [self._values[expr] for expr in exprs]


def _written_args(expr: Expr) -> tuple[Expr, ...]:
    args = expr.args
    if isinstance(expr, Access):
        omitted = omitted_operands(expr.op, expr.type)
        while args[-1] is omitted[len(args) - 1]:
            args = args[:-1]
    return args


def _annotate(op: Operation, note: Note) -> None:
    op.attributes.update(note.attributes)
    if note.comments:
        op.attributes["comment"] = StringAttr("; ".join(note.comments))
    if note.name and op.results:
        set_name(op.results[0], note.name)
    set_place(op, note.place)


def _rewired(root: Foreign, values: dict[Expr, SSAValue]) -> Operation:
    op: Operation = root.operation
    for old, arg in zip(root.ssa_operands, root.args):
        for use in list(old.uses):
            use.operation.operands[use.index] = values[arg]
    return op


def clear(block: Block, kept: Container[Operation] = ()) -> None:
    """Empties a block. The `kept` operations, at any depth, are only detached, so that they can be put back."""
    for op in list(block.ops):
        block.detach_op(op)
        if op not in kept:
            for inner in [inner for region in op.regions for inner in region.blocks]:
                clear(inner, kept)
            op.drop_all_references()


def write_block(body: Body, block: Block) -> None:
    """Replaces the contents of the block that `body` was lifted from."""
    clear(block, {root.operation for root in all_effects(body.roots) if isinstance(root, Foreign)})
    block.add_ops(operations(body))


def write_launch(kernel: Launch, op: KernelOp, notes: dict[Expr, Note]) -> None:
    """Replaces the launch region: the whole signature, the grid and the kernel arguments."""
    host = RegionBuilder()
    by_name = {expr.name: note for expr, note in kernel.notes.items() if isinstance(expr, DefineArg)}
    notes = notes | kernel.notes
    for name, value in kernel.arguments.items():
        root = host.add("define_arg", VOID, [value], [name, kernel.offsets.get(name)])
        notes[root] = by_name.get(name, _NO_NOTE)
    if kernel.grid:
        host.add("workgroups", VOID, kernel.grid)
    values: dict[Expr, SSAValue] = {}
    if not op.launch.blocks:
        op.launch.add_block(Block())
    clear(op.launch.block)
    for expr in postorder([*kernel.signature.values(), *host.effects]):
        written = OPERATIONS[expr.op].of([values[arg] for arg in expr.args], expr.type, expr.attrs)
        _annotate(written, notes.get(expr, _NO_NOTE))
        op.launch.block.add_op(written)
        if written.results:
            values[expr] = written.results[0]


def write_kernel(body: Body, op: KernelOp) -> None:
    """Replaces both regions. With no launch region and no kernel arguments, the signature stays in the body."""
    kernel = body.kernel
    assert kernel is not None
    if kernel.arguments or op.launch.blocks:
        write_launch(kernel, op, {expr: body.notes[expr] for expr in body.declared if expr in body.notes})
        body.declared = []
    elif kernel.grid:
        epoch = max((root.anchor.epoch + 1 for root in body.roots if root.anchor), default=0)
        body.roots.append(node("workgroups", VOID, kernel.grid, (Anchor(TOP, epoch),)))
    write_block(body, op.body.block)
