"""A function or a kernel, reduced to its inputs and what it does with them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation

from ....core.datatypes import UI32, VOID, Type
from ....core.errors import Error
from ....graph.body import Body
from ....graph.expr import Expr, constant, definition, node, postorder
from ....graph.lift import Lifter, lift_kernel
from ....ops import KernelOp
from ....ops.places import place_of


class Input(NamedTuple):
    """What a program has been promised of a value."""

    type: Type
    low: int
    high: int
    multiple_of: int = 1
    noalias: bool = False


@dataclass
class Program:
    """In its graph, every input is a `positional_arg` whose attribute is a key of `inputs`."""

    name: str
    inputs: dict[str, Input] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    """How the source spells each parameter's key."""
    results: list[Expr] = field(default_factory=list)
    """What a function returns, or a kernel's grid."""
    stores: list[Expr] = field(default_factory=list)
    """The one attribute of a store or a load is how many stores come before it."""
    workgroup_size: tuple[int, int, int] | None = None

    def nodes(self) -> list[Expr]:
        return postorder([*self.stores, *self.results])


def definitions(module: Operation) -> dict[str, Operation]:
    """The kernels, and the functions that have a body."""
    found = (
        op for op in module.walk() if isinstance(op, KernelOp) or (op.name == "func.func" and op.regions[0].blocks)
    )
    return {
        op.sym_name if isinstance(op, KernelOp) else getattr(op.properties["sym_name"], "data", ""): op for op in found
    }


def read_program(name: str, op: Operation) -> Program:
    program = Program(name)
    if isinstance(op, KernelOp):
        program.workgroup_size = op.workgroup_size
        _Reader(program, lift_kernel(op)).read([])
    elif len(op.regions[0].blocks) == 1:
        block, lifter = op.regions[0].block, Lifter()
        reader = _Reader(program, lifter.block(block))
        for parameter in block.args:
            reader.image(lifter.value(parameter))
        reader.read([lifter.value(result) for result in block.last_op.operands] if block.last_op else [])
    else:
        raise Error(f"cannot compare @{name}: it has several blocks", place_of(op))
    return program


class _Reader:
    def __init__(self, program: Program, body: Body) -> None:
        self._program, self._body = program, body
        self._images: dict[Expr, Expr] = {}
        self._tags = {root.attrs[0]: root.args[0] for root in body.roots if root.op == "define_tag"}
        self._stores_before = [0]
        for root in body.roots:
            self._stores_before.append(self._stores_before[-1] + (root.op == "store"))
            if root.op == "foreign" and root.attrs[0].name != "func.return":
                raise self._refusal(f"{root.attrs[0].name} is not an operation of rrexpr", root)

    def read(self, results: list[Expr]) -> None:
        body, kernel = self._body, self._body.kernel
        for declared in [*(kernel.signature.values() if kernel else ()), *body.declared]:
            self.image(declared)
        self._program.stores = [self.image(root) for root in body.roots if root.op == "store"]
        self._program.results = [self.image(result) for result in (kernel.grid or () if kernel else results)]

    def _refusal(self, reason: str, expr: Expr) -> Error:
        return Error(f"cannot compare @{self._program.name}: {reason}", self._body.place(expr))

    def image(self, root: Expr) -> Expr:
        """`root` with kernel arguments and tags replaced by their definitions."""
        images, stack, entered = self._images, [root], set()
        while stack:
            expr = stack[-1]
            defined = self._tags.get(expr.attrs[0]) if expr.op == "dataflow_tag" else definition(expr)
            if missing := [arg for arg in ((defined,) if defined else expr.args) if arg not in images]:
                if expr in entered or (defined and defined.type is not expr.type):
                    raise self._refusal("a tag is defined by itself, or with another type", expr)
                entered.add(expr)
                stack += reversed(missing)
            elif stack.pop() not in images:
                images[expr] = images[defined] if defined else self._rebuild(expr)
        return images[root]

    def _rebuild(self, expr: Expr) -> Expr:
        if not expr.args:
            return expr if expr.op == "constant" else self._leaf(expr)
        attrs = (
            (self._stores_before[expr.anchor.epoch],) if expr.anchor and expr.op in ("load", "store") else expr.attrs
        )
        return node(expr.op, expr.type, tuple(self._images[arg] for arg in expr.args), attrs)

    def _leaf(self, expr: Expr) -> Expr:
        t, attrs, size = expr.type, expr.attrs, self._program.workgroup_size
        match expr.op:
            case "value" if isinstance(attrs[0], BlockArgument) and t is not VOID:
                key = f"parameter {attrs[0].index}"
                self._program.parameters[key] = f"%{attrs[0].name_hint or attrs[0].index}"
                return self._input(key, Input(t, t.min, t.max))
            case "value":
                raise self._refusal(f"rrexpr has no type {attrs[0].type}", expr)
            case "command_arg":
                return self._input(f'"{attrs[0]}"', Input(t, *(attrs[1] or (t.min, t.max)), *attrs[2:]))
            case "workitem_id" | "workgroup_id":
                return self._input(f"{expr.op} {attrs[0]}", Input(t, 0, attrs[1] - 1))
            case "wave_size":
                return self._input(expr.op, Input(t, 32, 64, 32))
            case "lane_id":
                item = self._input("workitem", Input(t, 0, 63)) if size is None else constant(0, t)
                for axis, count in zip("zyx", reversed(size or ())):
                    item = item * count + self._leaf(node("workitem_id", t, (), (axis, count)))
                return item & (self._leaf(node("wave_size", UI32)) - 1)
        bounds = attrs[1] if expr.op == "register" else None
        return self._input(f"{expr.op} {attrs[0]}", Input(t, *(bounds or (t.min, t.max))))

    def _input(self, key: str, promise: Input) -> Expr:
        if self._program.inputs.setdefault(key, promise) != promise:
            raise Error(f"cannot compare @{self._program.name}: {key} has two types or two ranges")
        return node("positional_arg", promise.type, (), (key,))
