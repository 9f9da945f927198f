"""Lowers a graph to what the machine has, and selects its instructions."""

from functools import cache

from ...errors import UnsupportedError
from ...graph.body import Body
from ...optimize.split import HIGH_WORDS
from ...optimize.stages import IN_WORDS
from ...rewrites.driver import RuleSet
from ...rewrites.lower_prng import LOWER_PRNG
from ...targets import Feature, Target
from ..arguments import slots_of
from ..machine import Kernel
from . import bits, floats, integers, leaves, matrix, memory, packed, truth, wide  # noqa: F401  (they register their handlers)
from .converts import conversion_rules
from .division import division_rules
from .float_functions import function_rules
from .merge import merge_accesses
from .narrow_floats import narrow_six_bit_blocks
from .pairing import pair_operations
from .selector import Selector
from .waves import check_whole_waves, wave_rules


@cache
def _lowering(target: Target) -> RuleSet:
    own = (make(target) for make in (division_rules, conversion_rules, function_rules, wave_rules))
    return RuleSet(IN_WORDS, *own, () if target.has(Feature.PRNG) else LOWER_PRNG)


def check_operations(body: Body, allow_registers: bool = False) -> None:
    """Refuses what no target can run."""
    for expr in body.nodes():
        if expr.op == "foreign":
            message = f"{expr.attrs[0].name} cannot be compiled: a kernel may hold only rrexpr operations"
            raise UnsupportedError(message, body.place(expr))
        if expr.op == "register" and not allow_registers:
            message = "rrexpr.register has a value only in a fragment, not in a kernel"
            raise UnsupportedError(message, body.place(expr))


def select_into(kernel: Kernel, body: Body) -> Selector:
    """Appends the instructions of a body, optimised or not, that reads its arguments by `load_kernarg`."""
    check_whole_waves(body, kernel.target)
    narrow_six_bit_blocks(body, kernel.target)
    _lowering(kernel.target)(body)
    HIGH_WORDS(body)
    merge_accesses(body)
    pair_operations(body, kernel.target)
    body.spread_notes()
    selector = Selector(body, kernel)
    selector.run()
    return selector


def select_kernel(body: Body, target: Target) -> Kernel:
    assert body.kernel is not None
    kernel = Kernel(body.kernel.name, target, body.kernel.workgroup_size, slots_of(body.kernel))
    select_into(kernel, body)
    return kernel
