"""Lowers a graph to what the machine has, and selects its instructions."""

from functools import cache

from ...core.errors import UnsupportedError
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...rewrites.engine.driver import RuleSet
from ...rewrites.lower_prng import LOWER_PRNG
from ...rewrites.optimize.split import HIGH_WORDS
from ...rewrites.optimize.steps import IN_WORDS
from ..arguments import slots_of
from ..lower.converts import conversion_rules
from ..lower.division import division_rules
from ..lower.float_functions import function_rules
from ..lower.merge import merge_accesses
from ..lower.narrow_floats import narrow_six_bit_blocks
from ..lower.pairing import pair_operations
from ..machine import MachineKernel
from . import bits, floats, integers, leaves, matrix, memory, packed, truth, wide  # noqa: F401  (they register their handlers)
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


def select_into(kernel: MachineKernel, body: Body) -> Selector:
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


def select_kernel(body: Body, target: Target) -> MachineKernel:
    assert body.kernel is not None
    kernel = MachineKernel(body.kernel.name, target, body.kernel.workgroup_size, slots_of(body.kernel))
    select_into(kernel, body)
    return kernel
