"""A seed to a case."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from rocroller_dialect.core.datatypes import I1, UI32
from rocroller_dialect.core.targets import TARGETS, Feature, Target
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import Expr, postorder
from rocroller_dialect.graph.lift import kernels
from rocroller_dialect.graph.nodes import CommandArg
from rocroller_dialect.graph.write import write_block
from rocroller_dialect.ops import KernelOp

from . import accesses, arithmetic, formats, idioms, values
from .accesses import store_results
from .case import Case
from .control import moves as control
from .control.nest import Nest
from .draft import Draft, Shape
from .fragments.registers import choose_registers
from .nests import LoopNest
from .operands import comparison, operand
from .tags import add_tags

_MIXES = ((1, 0, 0), (1, 0, 1), (1, 0, 1), (1, 0, 3), (0.1, 1, 0.1), (0.1, 1, 0.1), (1, 1, 1), (1, 1, 1))
"""How much a straight kernel favours the moves of `arithmetic`, `formats` and `accesses`."""
_SIZES = (
    *[(64, 1, 1)] * 6,
    *[(32, 1, 1)] * 2,
    *((128, 1, 1), (1, 1, 1), (7, 1, 1), (33, 1, 1), (100, 1, 1), (8, 8, 1), (16, 2, 1), (5, 3, 1), (1, 32, 1)),
    *((4, 4, 4), (3, 2, 5), (2, 1, 16), (32, 2, 1)),
)
_LARGE_SIZES = (
    (256, 1, 1),
    (1024, 1, 1),
    (1000, 1, 1),
    (32, 32, 1),
    (1, 1024, 1),
    (1, 1, 1024),
    (2, 8, 64),
    (3, 5, 67),
)
_GRIDS = (*[(1, 1, 1)] * 5, *[(2, 1, 1)] * 4, (3, 1, 1), (1, 2, 1), (1, 1, 2), (2, 2, 1))
_PASSES = (
    "rr-simplify",
    "rr-combine-shifts",
    "rr-convert-propagation",
    "rr-fast-arithmetic",
    "rr-fast-division",
    "rr-fast-multiplication",
    "rr-fuse-associative",
    "rr-fuse-ternary",
    "rr-launch-time-sub-expressions",
    "rr-lower-bitfield-combine",
    "rr-lower-prng",
    "rr-lower-bitfield-values",
    "rr-lower-unsigned-arithmetic-shift-r",
    "rr-split-bitfield-combine",
    "rr-split-concatenate",
    "canonicalize",
    "cse",
)
AUDITS = {"passes-in-turn": 0.02, "steps": 0.15, "mutants": 0.01}
"""Slower checks, and the share of kernels that get each."""


def _straight(name: str, rng: Random, target: Target) -> Case:
    is_large = rng.random() < 0.04
    shape = Shape(rng.choice(_LARGE_SIZES)) if is_large else Shape(rng.choice(_SIZES), rng.choice(_GRIDS))
    draft = Draft(name, rng, target, shape)
    _fill_straight(draft, {})
    return _kernel_case(draft, second_launch=not is_large)


def _control(name: str, rng: Random, target: Target) -> Case:
    """Each wave costs time in the simulator, but a missing barrier shows only with two."""
    wave = target.wave_size
    sizes = (*[(wave, 1, 1)] * 4, *[(2 * wave, 1, 1)] * 5, (wave + 7, 1, 1), (1, 1, 1), (21, 1, 1), (wave // 2, 2, 2))
    size = rng.choice(((256, 1, 1), (3 * wave, 1, 1)) if rng.random() < 0.03 else sizes)
    nest = Nest(name, rng, target, Shape(size, (2, 1, 1) if rng.random() < 0.12 else (1, 1, 1)), control.MOVES)
    _fill_control(nest)
    return _kernel_case(nest, second_launch=nest.chance(0.15))


def _fragment(name: str, rng: Random, target: Target) -> Case:
    """A kernel of one wave, from which the fragment is cut."""
    lanes = 1 if rng.random() < 0.15 else target.wave_size
    every = (1 << lanes) - 1
    active = rng.choice((every, rng.getrandbits(lanes), every & ~1, 1 << rng.randrange(lanes))) or every
    shape = Shape((lanes, 1, 1), active=active)
    has_control = rng.random() < 0.3
    draft = Nest(name, rng, target, shape, control.MOVES) if has_control else Draft(name, rng, target, shape)
    # These may become masks and `exec` itself.
    draft.pool += [comparison(draft, operand(draft, UI32)) for _ in range(rng.choice((0, 1, 1, 2)))]
    if draft.chance(0.3):
        draft.pool.append(rng.choice((draft.argument(UI32, active & UI32.max), draft.argument(I1, 1))))
    if isinstance(draft, Nest):
        _fill_control(draft)
    else:
        _fill_straight(draft, {accesses.counter_in_memory: 30 * (lanes == 1), arithmetic.choice: 6})
    op = _written(draft)
    pasting = choose_registers(op, draft.settings, active, target, rng)
    return Case(op, draft.workgroups, (), (draft.settings,), CompilePass(target.name), pasting=pasting)


def _nest(name: str, rng: Random, target: Target) -> Case:
    nest = LoopNest(name, rng, target)
    [op] = kernels(nest.k.module())
    audits = tuple(name for name, share in AUDITS.items() if rng.random() < share)
    return Case(op.clone(), (1,), (0,), nest.launches, CompilePass(target.name, rng.random() < 0.85), audits=audits)


def _fill_straight(draft: Draft, more_moves: Mapping[Callable[[Draft], list[Expr]], float]) -> None:
    rng = draft.rng
    families = zip((arithmetic.MOVES, formats.MOVES | idioms.MOVES, accesses.MOVES), rng.choice(_MIXES))
    weights = {move: weight * favour for moves, favour in families for move, weight in moves.items()} | {**more_moves}
    wanted, made = rng.choice((1, 2, 2, 3, 3, 3, 4, 4, 5, 8)), 0
    while made < wanted or not (draft.pool or draft.here.effects):
        draft.pool += rng.choices(list(weights), list(weights.values()))[0](draft)
        made += 1
    store_results(draft)


def _fill_control(nest: Nest) -> None:
    control.fill(nest)
    store_results(nest, guarded=0.1)


def _written(draft: Draft) -> KernelOp:
    """Its signature has the arguments that are used, and the owners of their buffers."""
    kernel, roots = draft.kernel, draft.here.effects
    used = {expr.name for expr in postorder(roots) if isinstance(expr, CommandArg)}
    used |= {draft.settings[name].removeprefix("same:") for name in used}
    op = KernelOp.of(kernel.name, kernel.workgroup_size, kernel.max_workgroups)
    write_block(Body(roots, declared=[expr for name, expr in kernel.signature.items() if name in used]), op.body.block)
    return op


def _kernel_case(draft: Draft, second_launch: bool) -> Case:
    op, rng, target = _written(draft), draft.rng, draft.target
    other = {arg.name: values.setting(draft.draw(arg), arg.type) for arg in draft.adjustable}
    case = Case(
        op,
        draft.workgroups,
        draft.origin,
        (draft.settings, draft.settings | other) if other and second_launch else (draft.settings,),
        CompilePass(target.name, draft.chance(0.75), target.has(Feature.KERNARG_PRELOAD) and draft.chance(0.1)),
        audits=tuple(name for name, share in AUDITS.items() if draft.chance(share)),
    )
    if draft.chance(0.08):
        add_tags(op, rng)
    return replace(case, passes=tuple(rng.sample(_PASSES, rng.randint(1, 3)))) if draft.chance(0.12) else case


KINDS = {"straight": _straight, "control": _control, "nest": _nest, "fragment": _fragment}
_ROTA = ("straight", "control", "fragment", "straight", "nest", "straight", "fragment")
"""Its length shares no factor with the number of targets."""


def target_of(seed: int) -> Target:
    return list(TARGETS.values())[seed % len(TARGETS)]


def kind_of(seed: int) -> str:
    return _ROTA[seed % len(_ROTA)]


def generate(seed: int, kind: str | None = None) -> Case:
    return KINDS[kind or kind_of(seed)](f"fuzz_{seed}", Random(seed), target_of(seed))
