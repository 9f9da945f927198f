"""Reads a function or a kernel as a `Program`.

    scf.if %c { store %v, %p[%i] }       a store with the condition %c
    for i in range(n): s += p[i]         two events: entering, with 0, n, 1 and the first s; and yielding s + p[i]

A loop stands for any one of its trips: the counter and the carried values are unknowns, and so are its results.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, cast

from xdsl.ir import BlockArgument, Operation

from ....core.datatypes import I1, UI32, VOID, Space, Type, integer
from ....core.errors import Error
from ....core.operators import Level
from ....graph import nodes
from ....graph.body import Body
from ....graph.control import For, If, Region, While
from ....graph.expr import TRUE, Expr, constant, node, select
from ....graph.lift import Lifter, lift_launch
from ....graph.scopes import TOP, Anchor, Scope
from ....ops import KernelOp
from ....ops.places import place_of
from ....rewrites.optimize.conditions import both
from .program import Event, Input, Program


def read_program(name: str, op: Operation) -> Program:
    if isinstance(op, KernelOp):
        lifter = Lifter(lift_launch(op), into_regions=True)
        body = lifter.block(op.body.block)
        return read_kernel(name, body, lifter.nodes.values())
    if len(op.regions[0].blocks) != 1:
        raise Error(f"cannot compare @{name}: it has several blocks", place_of(op))
    block, lifter = op.regions[0].block, Lifter(into_regions=True)
    reader = _Reader(Program(name), lifter.block(block))
    reader.images(map(lifter.value, block.args))
    results = [lifter.value(result) for result in block.last_op.operands] if block.last_op else []
    return reader.read(results, lifter.nodes.values())


def read_kernel(name: str, body: Body, written: Iterable[Expr] = ()) -> Program:
    """`written` has the nodes of all operations, since the evaluator runs the unused ones too."""
    kernel = body.kernel
    assert kernel is not None
    reader = _Reader(Program(name, workgroup_size=kernel.workgroup_size), body)
    reader.images(kernel.signature.values())
    # The size of the grid is a promise whether or not the kernel reads its ids.
    for op, counts in (("workitem_id", kernel.workgroup_size), ("workgroup_id", kernel.max_workgroups)):
        reader.images(node(op, UI32, (), attrs) for attrs in zip("xyz", counts))
    return reader.read(kernel.grid or (), written)


class _Reader:
    def __init__(self, program: Program, body: Body) -> None:
        self._program, self._body = program, body
        self._images: dict[Expr, Expr] = {}
        self._tags = {root.tag: root.bound for root in body.roots if isinstance(root, nodes.DefineTag)}
        self._reached: dict[Scope, Expr] = {}
        self._time = 0
        self._times: dict[Scope, list[tuple[int, int]]] = {}
        """The epoch of each effect of a scope, and the time after it."""

    def read(self, results: Sequence[Expr], written: Iterable[Expr]) -> Program:
        self.images(self._body.declared)
        self._effects(TOP, TRUE, self._body.roots)
        self._program.results = self.images(results)
        may_fault = (expr for expr in written if isinstance(expr, nodes.Load) or expr.is_convergent)
        self._program.unused = self.images(may_fault)
        return self._program

    def images(self, roots: Iterable[Expr]) -> list[Expr]:
        return [self._image(root) for root in roots]

    def _effects(self, scope: Scope, reached: Expr, effects: Iterable[Expr]) -> None:
        self._reached[scope] = reached
        times = self._times[scope] = [(-1, self._time)]
        for effect in effects:
            self._effect(effect, reached)
            times.append((cast(Anchor, effect.anchor).epoch, self._time))

    def _region(self, region: Region, reached: Expr) -> list[Expr]:
        self._effects(region.inner, reached, region.effects)
        return self.images(region.yields)

    def _effect(self, effect: Expr, reached: Expr) -> None:
        match effect:
            case nodes.Store():
                self._program.stores.append(cast(nodes.Store, self._image(effect)))
                self._time += 1
            case nodes.Update():
                self._atomic(effect, reached)
            case nodes.Barrier() | nodes.Reduction():
                self._images[effect] = self._images_of_event(effect, reached)
            case If():
                self._branch(effect, reached)
            case For() | While():
                self._loop(effect, reached)
            case nodes.Foreign() if effect.operation.name != "func.return":
                raise self._refusal(f"{effect.operation.name} is not an operation of rrexpr", effect)

    def _event(self, kind: tuple[Any, ...], happens: Expr, operands: Sequence[Expr]) -> str:
        """Records an event that others' memory may change across, and gives its name."""
        self._program.events.append(Event(kind, happens, tuple(operands)))
        self._program.runs_alone = False
        self._time += 1
        return f"event {len(self._program.events)}"

    def _images_of_event(self, effect: Expr, reached: Expr) -> Expr:
        name = self._event((effect.op, *effect.attrs[:-1]), reached, self.images(effect.args))
        return _opaque(name, effect.type)

    def _atomic(self, atomic: nodes.Update, reached: Expr) -> None:
        *data, pointer, index, condition = self.images(atomic.args)
        word = integer(pointer.type.bits, signed=False)
        address = pointer.reinterpret(word) + index.convert(word) * atomic.type.size
        name = self._event((atomic.op, *atomic.attrs[:-1]), both(reached, condition), [*data, address])
        self._images[atomic] = select(condition, _opaque(name, atomic.type), constant(0, atomic.type))

    def _branch(self, branch: If, reached: Expr) -> None:
        condition = self._image(branch.condition)
        self._program.conditions.append(both(reached, condition))
        then = self._region(branch.then, both(reached, condition))
        otherwise = self._region(branch.otherwise, both(reached, ~condition))
        self._images.update(zip(branch.results, (select(condition, *sides) for sides in zip(then, otherwise))))

    def _loop(self, loop: For | While, reached: Expr) -> None:
        operands = self.images(loop.operands)
        name = self._event((loop.op,), reached, operands)
        for param in loop.regions[0].params:
            self._images[param] = _opaque(f"{name} parameter {param.index}", param.type)
        # What holds on a trip must not be assumed outside, where there may have been none.
        on_a_trip = both(reached, _opaque(f"{name} is on a trip", I1))
        if isinstance(loop, For):
            counter, (start, stop) = self._images[loop.counter], operands[:2]
            on_a_trip &= counter.compare("ge", start) & counter.compare("lt", stop)
        else:
            tested = self._region(loop.test, on_a_trip)
            self._event(("condition",), on_a_trip, tested)
            on_a_trip &= tested[0]
        self._event(("yield",), on_a_trip, self._region(loop.body, on_a_trip))
        for index, result in enumerate(loop.results):
            self._images[result] = _opaque(f"{name} result {index}", result.type)

    def _refusal(self, reason: str, expr: Expr) -> Error:
        return Error(f"cannot compare @{self._program.name}: {reason}", self._body.place(expr))

    def _definition(self, expr: Expr) -> Expr | None:
        if isinstance(expr, nodes.DataflowTag):
            return self._tags.get(expr.tag)
        return expr.definition if isinstance(expr, nodes.KernelArgument) else None

    def _image(self, root: Expr) -> Expr:
        """`root` with kernel arguments and tags replaced by their definitions."""
        images, stack, entered = self._images, [root], set()
        while stack:
            expr = stack[-1]
            defined = self._definition(expr)
            if expr in images:
                stack.pop()
            elif missing := [arg for arg in ((defined,) if defined else expr.args) if arg not in images]:
                if expr in entered:
                    raise self._refusal("a tag is defined by itself", expr)
                entered.add(expr)
                stack += reversed(missing)
            elif defined and defined.type is not expr.type:
                raise self._refusal("a tag is defined with another type", expr)
            else:
                images[expr] = images[defined] if defined else self._rebuild(expr)
        return images[root]

    def _rebuild(self, expr: Expr) -> Expr:
        args = tuple(self._images[arg] for arg in expr.args)
        if isinstance(expr, nodes.Access):
            return self._access(expr, args)
        if expr.is_convergent:
            return self._across_lanes(expr, args)
        return expr.with_args(args) if args or expr.value is not None else self._leaf(expr)

    def _access(self, access: nodes.Access, args: tuple[Expr, ...]) -> Expr:
        scope, epoch = access.anchor
        _, time = self._times[scope][bisect_left(self._times[scope], (epoch,)) - 1]
        self._program.runs_alone &= access.pointer.type.space is Space.GLOBAL
        timed = cast(nodes.Access, node(access.op, access.type, args, (time,)))
        return timed.under(both(self._reached[scope], timed.condition))

    def _across_lanes(self, expr: Expr, args: tuple[Expr, ...]) -> Expr:
        attrs, scope = (expr.attrs[:-1], expr.anchor.scope) if expr.anchor else (expr.attrs, TOP)
        if expr.op == "to_scalar" and scope is TOP:
            return expr.with_args(args)
        events = self._program.events
        events.append(Event((expr.op, *attrs), self._reached[scope], args))
        self._program.runs_alone &= scope is TOP
        return args[0] if expr.op == "to_scalar" else node(expr.op, expr.type, args, (*attrs, len(events)))

    def _leaf(self, expr: Expr) -> Expr:
        t = expr.type
        anything = Input(t, t.min, t.max, is_uniform=expr.level <= Level.UNIFORM)
        match expr:
            case nodes.ForeignValue(ssa_value=BlockArgument() as parameter) if t is not VOID:
                key = f"parameter {parameter.index}"
                self._program.parameters[key] = f"%{parameter.name_hint or parameter.index}"
                return self._input(key, anything)
            case nodes.ForeignValue():
                raise self._refusal(f"rrexpr has no type {expr.ssa_value.type}", expr)
            case nodes.CommandArg():
                low, high = expr.range or (t.min, t.max)
                return self._input(f'"{expr.name}"', Input(t, low, high, expr.multiple_of, expr.noalias, True))
            case nodes.Id():
                return self._input(f"{expr.op} {expr.axis}", anything._replace(high=expr.count - 1))
            case nodes.WaveSize():
                return self._input(expr.op, anything._replace(low=32, high=64, multiple_of=32))
            case nodes.LaneId():
                return self._work_item() & (self._leaf(node("wave_size", UI32)) - 1)
            case nodes.InRegister(range=(low, high)):
                anything = anything._replace(low=low, high=high)
            case nodes.AllocLds():
                return _opaque(f"allocation {expr.number} of {expr.size} bytes, aligned to {expr.alignment}", t)
        return self._input(f"{expr.op} {expr.key}", anything)

    def _work_item(self) -> Expr:
        size = self._program.workgroup_size
        if size is None:
            return self._input("workitem", Input(UI32, 0, 63))
        x, y, z = (self._leaf(node("workitem_id", UI32, (), attrs)) for attrs in zip("xyz", size))
        return (z * size[1] + y) * size[0] + x

    def _input(self, key: str, promise: Input) -> Expr:
        if self._program.inputs.setdefault(key, promise) != promise:
            raise Error(f"cannot compare @{self._program.name}: {key} has two types or two ranges")
        return node("positional_arg", promise.type, (), (key,))


def _opaque(name: str, t: Type) -> Expr:
    return node("dataflow_tag", t, (), (name,))
