"""A kernel under construction. It knows its launch, so it can ask what a value is in each work-item."""

from math import prod
from random import Random
from typing import NamedTuple, TypeVar, cast

import numpy as np
from xdsl.ir import Block, Region, SSAValue

from rocroller_dialect.checks.evaluator.buffer import Buffer
from rocroller_dialect.checks.evaluator.kernel import Job, evaluate_kernel
from rocroller_dialect.checks.evaluator.value import Value
from rocroller_dialect.checks.run.buffers import as_bytes
from rocroller_dialect.core.datatypes import SI32, SI64, UI32, UI64, VOID, Kind, Type, pointer
from rocroller_dialect.core.targets import Target
from rocroller_dialect.driver.host.packer import Grid, grid_limits
from rocroller_dialect.graph.body import LARGEST_GRID, Body, Launch
from rocroller_dialect.graph.expr import TRUE, Expr, constant, node, postorder
from rocroller_dialect.graph.nodes import CommandArg
from rocroller_dialect.graph.regions import RegionBuilder
from rocroller_dialect.graph.write import operations
from rocroller_dialect.ops import KernelOp

from . import values

Item = TypeVar("Item")
WORDS = (UI32, UI32, UI32, SI32, SI32, UI64, SI64)
"""The types of index arithmetic, by how common they are."""


class Shape(NamedTuple):
    """The work-items that run."""

    workgroup_size: Grid
    workgroups: Grid = (1, 1, 1)
    active: int | None = None
    """For a fragment, the lanes of its one wave that are active."""

    @property
    def is_all_active(self) -> bool:
        return self.active in (None, (1 << prod(self.workgroup_size)) - 1)


class Draft:
    def __init__(self, name: str, rng: Random, target: Target, shape: Shape) -> None:
        self.rng, self.target = rng, target
        size, self.workgroups = shape.workgroup_size, shape.workgroups
        x, y, z = (rng.choice((n, n, 1024, 65535, 1 << 24, LARGEST_GRID)) for n in self.workgroups)
        self.kernel = Launch(name, size, (x, y, z) if self.chance(0.7) else (LARGEST_GRID,) * 3)
        self.is_fragment = shape.active is not None
        self.origin = self._far_corner() if self.chance(0.25) and not self.is_fragment else (0, 0, 0)
        """The id of the first workgroup."""
        self.items = prod(size) * prod(self.workgroups)
        self.whole_waves = prod(size) % target.wave_size == 0 and shape.is_all_active
        self.word = rng.choice(WORDS)
        """The type that most of this kernel's integers have."""
        self.here = RegionBuilder()
        """Where the next operation goes."""
        self.pool: list[Expr] = []
        """The values that later operations may use. Each is defined in every work-item of this launch."""
        self.settings: dict[str, str] = {}
        self.adjustable: list[CommandArg] = []
        """The arguments that another launch may change."""
        self.reread: list[Expr] = []
        """The stores whose memory may be loaded again."""
        self._numbers: dict[str, int] = {}
        self._buffers: dict[str, Buffer] = {}
        self._known: dict[Expr, Value] = {}
        self.group = self._linear("workgroup_id", self.workgroups, self.kernel.max_workgroups, self.origin)
        self.local_item = self._linear("workitem_id", size, size, (0, 0, 0))
        self.item = self.group * prod(size) + self.local_item if prod(self.workgroups) > 1 else self.local_item
        """The work-item's number in the whole launch."""

    def _far_corner(self) -> Grid:
        """The origin of a launch that ends with the last workgroup that the kernel allows."""
        most = map(min, *(limit for limit, _ in grid_limits(self.kernel)))
        x, y, z = (limit - count for limit, count in zip(most, self.workgroups))
        return x, y, z

    def _linear(self, op: str, extents: Grid, limits: Grid, origin: Grid) -> Expr:
        total = None
        for axis, extent, limit, first in reversed(list(zip("xyz", extents, limits, origin))):
            if extent > 1 or (axis == "x" and total is None):
                place = node(op, UI32, (), (axis, limit))
                place = place - first if first else place
                total = place if total is None else total * extent + place
        assert total is not None
        return total

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_of(self, *choices: Item) -> Item:
        return self.rng.choice(choices)

    def integer_type(self) -> Type:
        return self.word if self.chance(0.7) else self.rng.choice(WORDS)

    def recent(self, t: Type | Kind) -> Expr | None:
        """A value of the pool, most often a late one."""
        found = [e for e in self.pool if (e.type is t if isinstance(t, Type) else e.type.kind in t)]
        return found[-1 - int(self.rng.random() ** 2 * len(found))] if found else None

    def constant(self, t: Type) -> Expr:
        return constant(values.edge(self.rng, t), t)

    def argument(self, t: Type, value: int | None = None, bounds: tuple[int, int] | None = None) -> Expr:
        """A new command argument. Unless `bounds` are given, its promises are random ones that `value` keeps."""
        rng, step = self.rng, 1
        if t.kind in Kind.INT:
            if bounds is None and self.chance(0.65):
                bounds = values.bounds(rng, t)
                if value is not None:
                    bounds = min(bounds[0], value), value if self.chance(0.3) else max(bounds[1], value)
            low, high = bounds or (t.min, t.max)
            step = self.one_of(2, 4, 8, 16, 3, 12, 64) if self.chance(0.2) else 1
            if high // step * step < low or (value or 0) % step:
                step = 1
        expr = self._declare("a", t, bounds, step, False)
        self._numbers[expr.name] = self.draw(expr) if value is None else value
        self.settings[expr.name] = values.setting(self._numbers[expr.name], t)
        if value is None:
            self.adjustable.append(expr)
        return expr

    def draw(self, argument: CommandArg) -> int:
        """A value that keeps an argument's promises."""
        t = argument.type
        if t.kind in Kind.INT:
            low, high = argument.range or (t.min, t.max)
            return values.within(self.rng, t, low, high, argument.multiple_of)
        return values.edge(self.rng, t)

    def buffer(self, t: Type, count: int, recipe: str = "random", may_be_noalias: bool = True) -> CommandArg:
        """A new pointer argument."""
        expr = self._declare("p", pointer(t), None, self.one_of(1, 1, 4, 16), may_be_noalias and self.chance(0.4))
        name = expr.name
        self.settings[name] = f"{recipe}:{count}"
        self._numbers[name] = len(self._numbers) + 1 << 40  # As far apart as the simulator puts them.
        return expr

    def alias(self, owner: CommandArg) -> Expr:
        """A second pointer argument to one buffer."""
        expr = self._declare("p", owner.type, None, 1, False)
        self.settings[expr.name] = f"same:{owner.name}"
        self._numbers[expr.name] = self._numbers[owner.name]
        return expr

    def _declare(self, prefix: str, t: Type, *promises: object) -> CommandArg:
        name = f"{prefix}{len(self.settings)}"
        self.kernel.signature[name] = declared = cast(CommandArg, node("command_arg", t, (), (name, *promises)))
        return declared

    def load(self, base: Expr, index: Expr, condition: Expr = TRUE, otherwise: Expr | None = None) -> Expr:
        return self.here.load(base, index, condition, otherwise, nontemporal=self.chance(0.03))

    def store(self, value: Expr, base: Expr, index: Expr, condition: Expr = TRUE) -> Expr:
        return self.here.store(value, base, index, condition, nontemporal=self.chance(0.03))

    def numbers(self, expr: Expr) -> list[int | None]:
        """An integer or a truth value in each work-item; None where it is undefined or approximate."""
        assert expr.type.is_integer
        value = self._known.get(expr) or self._evaluate(expr)
        data, unsure = (
            np.broadcast_to(a[:, 0], self.items).tolist() for a in (value.data, value.undefined | value.loose)
        )
        return [None if skip else number for number, skip in zip(data, unsure)]

    def _evaluate(self, expr: Expr) -> Value:
        needed = postorder([*self.reread, expr])
        probe = node("define_tag", VOID, (expr,), (0, self.here.anchor))
        written: dict[Expr, SSAValue] = {}
        block = Block(operations(Body(roots=[*self.reread, probe], kernel=self.kernel), written))
        op = KernelOp.of(self.kernel.name, self.kernel.workgroup_size, body=Region(block))
        pointers = [e.name for e in needed if isinstance(e, CommandArg) and e.type.is_pointer]
        owners = dict.fromkeys(self.settings[p][5:] if self.settings[p].startswith("same:") else p for p in pointers)
        buffers = [Buffer(b.name, b.pointee, b.address, b.data.copy()) for b in map(self._contents, owners)]

        seen: dict[SSAValue, Value] = {}
        job = Job(op, self.workgroups, self._numbers, self.target, self.origin)
        evaluate_kernel(job, buffers, lambda name, value, _: seen.update({name: value}))
        self._known |= {each: seen[name] for each, name in written.items()}
        return self._known[expr]

    def _contents(self, name: str) -> Buffer:
        if name not in self._buffers:
            t = self.kernel.signature[name].type.inner
            self._buffers[name] = Buffer(name, t, self._numbers[name], as_bytes(name, self.settings[name], t))
        return self._buffers[name]
