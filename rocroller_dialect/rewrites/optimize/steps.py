"""The optimiser's steps, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...core.datatypes import UI32
from ...core.errors import Error
from ...core.targets import Target, find_target
from ...graph.body import Body
from ...graph.expr import constant
from ...graph.lift import kernels, lift_kernel
from ...graph.nodes import LoadKernarg
from ...graph.write import write_kernel
from ..combine_shifts import COMBINE_SHIFTS
from ..data_flow_tag_propagation import without_tags
from ..engine.driver import Rewriter, RuleSet
from ..fast_multiplication import MUL_POWER_OF_TWO
from ..fuse_associative import FUSE_ASSOCIATIVE
from ..replace_kernel_args import replace_kernel_args
from ..simplify import SIMPLIFY
from .branches import branch_on_uniform_guards
from .canonical import CANONICAL
from .chains import chain_quotients
from .division import multiply_by_reciprocals
from .flatten import flatten
from .floats import simplify_floats
from .guards import assume_guards, decide_tests
from .hoist import hoist, pass_arguments
from .idioms import AFTER_REGROUPING, CHOICES
from .loops.carried import infer_carried
from .loops.induction import carry_sums
from .loops.prefetch import prefetch
from .loops.promote import promote_places
from .loops.slim import slim_constructs
from .loops.unroll import unroll
from .loops.versions import add_fast_version
from .quotients import QUOTIENTS, spelled_out
from .ranges import NARROWING, RANGES
from .split import SPLIT
from .sums.neighbours import share_offsets
from .sums.regroup import regroup
from .vectors import BY_ELEMENT

TIDY = RuleSet(BY_ELEMENT, CANONICAL, SIMPLIFY, RANGES, FUSE_ASSOCIATIVE, COMBINE_SHIFTS, MUL_POWER_OF_TWO)
_CLEAN = RuleSet(TIDY, NARROWING, QUOTIENTS, CHOICES)
IN_WORDS = RuleSet(TIDY, AFTER_REGROUPING, SPLIT)


def resolve(body: Body, target: Target) -> None:
    """Replaces the leaves that stand for something else, and refuses those that have no value."""
    nodes = body.nodes()
    for expr in nodes:
        if expr.op == "positional_arg":
            raise Error("rrexpr.positional_arg has no value; run rr-positional-argument-propagation", body.place(expr))
        if isinstance(expr, LoadKernarg) and expr.definition is None:
            raise Error(f"rrexpr.load_kernarg reads offset {expr.offset}, where no define_arg lies", body.place(expr))
    if any(expr.op == "wave_size" for expr in nodes):
        body.map(lambda expr: constant(target.wave_size, UI32) if expr.op == "wave_size" else None)


class Step(NamedTuple):
    """A step keeps the meaning of a body, but may define what was undefined."""

    name: str
    run: Callable[[Body], None]


def steps(target: Target, to_host: bool = True) -> list[Step]:
    """The steps for one body. They share a rewriter, which does not look twice at what it has settled."""
    clean = Rewriter(_CLEAN)
    arguments = Step("arguments", replace_kernel_args)
    work = [
        Step("tidy", clean),
        Step("carried", infer_carried),
        Step("flatten", flatten),
        Step("slim", slim_constructs),
        Step("tidy-constructs", clean),
        Step("floats", partial(simplify_floats, target=target)),
        *([Step("versions", partial(add_fast_version, clean=clean)), Step("tidy-versions", clean)] * to_host),
        Step("guards", assume_guards),
        Step("tidy-guards", clean),
        # Guards bound carried values, and decide branches.
        Step("carried-again", infer_carried),
        Step("flatten-again", flatten),
        Step("slim-again", slim_constructs),
        Step("tidy-again", clean),
        Step("decide", decide_tests),
        Step("tidy-decided", clean),
        Step("promote", partial(promote_places, target=target, clean=clean)),
        Step("carried-promoted", infer_carried),
        Step("quotients", chain_quotients),
        Step("tidy-quotients", clean),
        Step("division", partial(multiply_by_reciprocals, target=target, clean=clean)),
        Step("unroll", unroll),
        Step("prefetch", partial(prefetch, target=target)),
        Step("flatten-batches", partial(flatten, only_decided=True)),
        Step("branches", branch_on_uniform_guards),
        Step("carried-unrolled", infer_carried),
        Step("tidy-loops", clean),
        Step("neighbours", share_offsets),
        Step("regroup", partial(regroup, target=target)),
        Step("induction", partial(carry_sums, target=target)),
        Step("words", IN_WORDS),
    ]
    first = Step("resolve", partial(resolve, target=target))
    if to_host:
        return [first, *work, Step("hoist", partial(hoist, target=target)), arguments]
    return [first, Step("pass-arguments", pass_arguments), arguments, *work]


def optimize(body: Body, target: Target, to_host: bool = True) -> None:
    """Makes the body of a kernel cheap for a target. Afterwards it reads its arguments by `load_kernarg`."""
    for step in steps(target, to_host):
        step.run(body)


def _optimize_until(last: str, body: Body, all_steps: list[Step]) -> None:
    names = [step.name for step in all_steps]
    if last not in names:
        raise Error(f"rr-optimize has no step '{last}'; its steps are {', '.join(names)}")
    for step in all_steps[: names.index(last) + 1]:
        step.run(body)
    body.map(spelled_out)


@dataclass(frozen=True)
class Optimize(ModulePass):
    """The part of `rr-compile` that stays within `rrexpr`: ranges, division, regrouping and hoisting.

    It works on kernels, and leaves them ready for `convert-rrexpr-to-rrgpu` with the same `target`.
    With `hoist=false` each command argument is one kernel argument, and the host computes nothing.
    With `until`, it stops after the step of that name, to show what the steps so far have done.
    """

    name = "rr-optimize"

    target: str
    hoist: bool = True
    until: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = find_target(self.target)
        for kernel in list(kernels(op)):
            body = lift_kernel(without_tags(kernel))
            if self.until is None:
                optimize(body, target, self.hoist)
            else:
                _optimize_until(self.until, body, steps(target, self.hoist))
            write_kernel(body, kernel)
