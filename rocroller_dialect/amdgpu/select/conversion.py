"""`convert-rrexpr-to-rrgpu`: lowers a graph to what the machine has, and selects its instructions."""

from dataclasses import dataclass
from functools import cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...errors import UnsupportedError
from ...graph.body import Body
from ...graph.lift import kernels, lift_kernel
from ...graph.write import write_launch
from ...optimize.hoist import pass_arguments
from ...optimize.split import HIGH_WORDS
from ...optimize.stages import IN_WORDS, resolve
from ...rewrites.driver import RuleSet
from ...rewrites.lower_prng import LOWER_PRNG
from ...rewrites.replace_kernel_args import replace_kernel_args
from ...targets import Feature, Target, find_target
from ..bridge import slots_of, write_instructions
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


@dataclass(frozen=True)
class ConvertToRrgpu(ModulePass):
    """Selects the instructions of each kernel for `target`, in virtual registers.

    It optimises only locally. A command argument that the body still reads becomes a kernel argument.
    """

    name = "convert-rrexpr-to-rrgpu"

    target: str

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = find_target(self.target)
        for kernel_op in list(kernels(op)):
            body = lift_kernel(kernel_op)
            assert body.kernel is not None
            check_operations(body)
            resolve(body, target)
            pass_arguments(body, only_used=True)
            replace_kernel_args(body)
            machine = select_kernel(body, target)
            write_launch(body.kernel, kernel_op, {})
            write_instructions(machine, kernel_op)
