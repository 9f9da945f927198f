"""A seed to a case."""

from random import Random

from rocroller_dialect.core.targets import TARGETS, Feature, Target

from . import accesses, arithmetic, formats, idioms, values
from .accesses import store_results
from .case import Case
from .draft import Draft

_MIXES = ((1, 0, 0), (1, 0, 1), (1, 0, 1), (1, 0, 3), (0.1, 1, 0.1), (0.1, 1, 0.1), (1, 1, 1), (1, 1, 1))
"""How much a kernel favours the moves of `arithmetic`, `formats` and `accesses`."""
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


def target_of(seed: int) -> Target:
    return list(TARGETS.values())[seed % len(TARGETS)]


def generate(seed: int) -> Case:
    rng, target = Random(seed), target_of(seed)
    draft = Draft(f"fuzz_{seed}", rng, target)
    families = zip((arithmetic.MOVES, formats.MOVES | idioms.MOVES, accesses.MOVES), rng.choice(_MIXES))
    weights = {move: weight * favour for moves, favour in families for move, weight in moves.items()}
    wanted, made = rng.choice((1, 2, 2, 3, 3, 3, 4, 4, 5, 8)), 0
    while made < wanted or not (draft.pool or draft.roots):
        draft.pool += rng.choices(list(weights), list(weights.values()))[0](draft)
        made += 1
    store_results(draft)
    other = {arg.attrs[0]: values.setting(draft.draw(arg), arg.type) for arg in draft.adjustable}
    return Case(
        draft.kernel,
        tuple(draft.roots),
        draft.workgroups,
        (draft.settings, draft.settings | other) if other else (draft.settings,),
        target.name,
        hoist=draft.chance(0.75),
        preload=target.has(Feature.KERNARG_PRELOAD) and draft.chance(0.1),
        passes=tuple(rng.sample(_PASSES, rng.randint(1, 3))) if draft.chance(0.12) else (),
    )
