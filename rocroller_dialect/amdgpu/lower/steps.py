"""The steps of lowering, in order. Each turns a graph into one that is closer to what the machine has."""

from functools import cache

from ...core.targets import Feature, Target
from ...graph.body import Body
from ...rewrites.engine.driver import RuleSet
from ...rewrites.lower_prng import LOWER_PRNG
from ...rewrites.optimize.loops.carried import infer_carried
from ...rewrites.optimize.split import HIGH_WORDS
from ...rewrites.optimize.steps import IN_WORDS
from .atomics import lower_atomics
from .barriers import weaken_barriers
from .converts import conversion_rules
from .division import division_rules
from .float_functions import function_rules
from .lds import place_in_lds
from .loops import rotate_loops
from .merge import merge_accesses
from .narrow_floats import narrow_six_bit_blocks
from .pairing import pair_operations
from .recompute import recompute_inside
from .waves import check_whole_waves, wave_rules
from .workgroups import lower_workgroup_reductions


@cache
def _rules(target: Target) -> RuleSet:
    own = (make(target) for make in (division_rules, conversion_rules, function_rules, wave_rules))
    return RuleSet(IN_WORDS, *own, () if target.has(Feature.PRNG) else LOWER_PRNG)


def lower(body: Body, target: Target, is_fragment: bool) -> None:
    """Leaves only nodes that selection has a handler for, or must refuse."""
    check_whole_waves(body, target)
    lower_workgroup_reductions(body, target)
    lower_atomics(body, target)
    if not is_fragment:
        weaken_barriers(body)
    infer_carried(body)
    rotate_loops(body)
    narrow_six_bit_blocks(body, target)
    _rules(target)(body)
    HIGH_WORDS(body)
    place_in_lds(body, target)
    merge_accesses(body)
    pair_operations(body, target)
    recompute_inside(body, target)
    body.spread_notes()
