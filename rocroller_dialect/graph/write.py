"""A graph back to xDSL operations."""

from collections.abc import Callable, Iterator

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block, Operation, SSAValue

from ..core.datatypes import VOID
from ..ops import OPERATIONS, ExpressionOp, KernelOp
from ..ops.places import set_name, set_place
from .body import Body, Launch, Note
from .expr import TRUE, Expr, node, postorder
from .lift import Lifter, lift_launch

_NO_NOTE = Note()


def operations(body: Body, values: dict[Expr, SSAValue] | None = None) -> Iterator[Operation]:
    """The operations of a body in order; `values` gets each node's value. Other dialects' are the originals."""
    values = {} if values is None else values
    values.update(body.outer)
    body.spread_notes()
    order = body.schedule()
    # A condition of true and an `else` of zero are not written, so their constants may have no use.
    written = {expr: _written_args(expr) for expr in order}
    used = {arg for args in written.values() for arg in args}
    for expr in order:
        if expr.op == "value":
            values[expr] = expr.attrs[0]
        elif expr.op == "foreign":
            yield _rewired(expr, values)
        elif expr.op != "constant" or expr in used:
            op = OPERATIONS[expr.op].of([values[arg] for arg in written[expr]], expr.type, expr.attrs)
            note = body.notes.get(expr, _NO_NOTE)
            for arg in expr.args[len(written[expr]) :]:
                if arg not in used:
                    note = note._replace(comments=body.notes.get(arg, _NO_NOTE).comments + note.comments)
            _annotate(op, note)
            if op.results:
                values[expr] = op.results[0]
            yield op


def _written_args(expr: Expr) -> tuple[Expr, ...]:
    args = expr.args
    if expr.op == "load" and args[3].value == 0:
        args = args[:3]
    if (expr.op, len(args)) in (("load", 3), ("store", 4)) and args[-1] is TRUE:
        args = args[:-1]
    return args


def _annotate(op: Operation, note: Note) -> None:
    op.attributes.update(note.attributes)
    if note.comments:
        op.attributes["comment"] = StringAttr("; ".join(note.comments))
    if note.name and op.results:
        set_name(op.results[0], note.name)
    set_place(op, note.place)


def _rewired(root: Expr, values: dict[Expr, SSAValue]) -> Operation:
    op: Operation = root.attrs[0]
    for old, arg in zip(root.attrs[1], root.args):
        for use in list(old.uses):
            use.operation.operands[use.index] = values[arg]
    return op


def clear(block: Block) -> None:
    """Empties a block. Operations of other dialects are only detached, so that they can be put back."""
    for op in list(block.ops):
        block.detach_op(op)
        if isinstance(op, ExpressionOp):
            op.drop_all_references()


def write_block(body: Body, block: Block) -> None:
    """Replaces the contents of the block that `body` was lifted from."""
    clear(block)
    block.add_ops(operations(body))


def write_launch(kernel: Launch, op: KernelOp, notes: dict[Expr, Note]) -> None:
    """Replaces the launch region: the whole signature, the grid and the kernel arguments."""
    roots = [
        node("define_arg", VOID, (value,), (name, kernel.offsets.get(name), epoch))
        for epoch, (name, value) in enumerate(kernel.arguments.items())
    ]
    if kernel.grid:
        roots.append(node("workgroups", VOID, kernel.grid, (len(roots),)))
    by_name = {e.attrs[0]: note for e, note in kernel.notes.items() if e.op == "define_arg"}
    notes = notes | kernel.notes | {root: by_name[root.attrs[0]] for root in roots if root.attrs[0] in by_name}
    launch = Body(roots, declared=list(kernel.signature.values()))
    values: dict[Expr, SSAValue] = {}
    if not op.launch.blocks:
        op.launch.add_block(Block())
    clear(op.launch.block)
    for expr in postorder([*launch.declared, *roots]):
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
        epoch = body.roots[-1].attrs[-1] + 1 if body.roots else 0
        body.roots.append(node("workgroups", VOID, kernel.grid, (epoch,)))
    write_block(body, op.body.block)


def transform(module: Operation, function: Callable[[Body], None], kernel: Launch | None = None) -> None:
    """Runs `function` on the graph of every block that has `rrexpr` operations, outer blocks first.

    A block that `function` leaves alone is not touched. Launch regions are the host's, and are left as they are.
    """
    if isinstance(module, KernelOp):
        _transform_kernel(module, function)
        return
    for block in [block for region in module.regions for block in region.blocks]:
        if any(isinstance(op, ExpressionOp) for op in block.ops):
            body = Lifter(kernel).block(block)
            roots = list(body.roots)
            function(body)
            if body.roots != roots:
                if kernel and kernel.arguments:
                    body.declared = []  # The launch region has the signature.
                write_block(body, block)
        for inner in [op for op in block.ops if op.regions]:
            transform(inner, function, kernel)


def _transform_kernel(op: KernelOp, function: Callable[[Body], None]) -> None:
    kernel = lift_launch(op)
    body = Lifter(kernel).block(op.body.block)
    before = (list(body.roots), dict(kernel.arguments), dict(kernel.offsets))
    function(body)
    if (body.roots, kernel.arguments, kernel.offsets) != before:
        write_kernel(body, op)
    declared = dict(kernel.arguments), dict(kernel.signature)
    for inner in [inner for inner in op.body.block.ops if inner.regions]:
        transform(inner, function, kernel)
    if kernel.arguments and (kernel.arguments, kernel.signature) != declared:
        write_kernel(Lifter(kernel).block(op.body.block), op)
