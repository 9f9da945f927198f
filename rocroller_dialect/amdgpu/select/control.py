"""Loops and branches. `constructs.py` emits them, and sees to whatever leaves a divergent one.

A uniform condition goes to SCC and makes a scalar branch. Any other stays a lane mask, which will narrow `exec`.
"""

from collections.abc import Sequence

from ...core.datatypes import F32, I1
from ...core.operators import Level
from ...core.targets import Feature
from ...graph.control import If, Result
from ...graph.expr import TRUE, Expr, postorder
from ...graph.nodes import Load, ToScalar
from .. import constructs
from ..constructs import SCC, Carried, Condition, set_scc_if_any
from ..lower.loops import Repeat
from ..machine import SGPR, VGPR, Register
from .selector import Selector, Value, selects
from .truth import is_uniform_mask, on_masks, set_scc


def _condition(s: Selector, truth: Expr) -> Condition:
    """Must come last before its construct, since other instructions change SCC."""
    if is_uniform_mask(s, truth):
        set_scc(s, truth)
    elif truth.level <= Level.UNIFORM:
        set_scc_if_any(s.kernel, s.register(truth))
    else:
        return s.register(truth)
    return SCC


def _registers_for(s: Selector, value: Expr) -> Carried:
    """A uniform value is carried in SGPRs if the scalar unit can work on its type."""
    t = value.type
    if t is I1:
        return Carried(SGPR, s.width(t), is_mask=True)
    suits_scalar_unit = t.is_integer or t.is_pointer or (t is F32 and s.has(Feature.SCALAR_FLOAT))
    return Carried(SGPR if suits_scalar_unit and value.level <= Level.UNIFORM else VGPR, t.words)


def _registers_in_loop(s: Selector, loop: Repeat) -> list[Carried]:
    """What each trip makes from a vector load stays in VGPRs, unless the branch needs it."""

    def made_from(value: Expr) -> list[Expr]:
        return postorder([value], edges=lambda e: e.args if e.scope is loop.body.inner and not e.anchor else ())

    deciding = made_from(loop.again)
    registers = [_registers_for(s, each) for each in loop.carried]
    for index, (carried, following) in enumerate(zip(loop.carried, loop.next_values)):
        if registers[index].file is SGPR and not registers[index].is_mask and carried not in deciding:
            sources = made_from(following)
            is_loaded = any(isinstance(e, Load) and e not in s.scalar_loads for e in sources)
            if is_loaded and not any(isinstance(e, ToScalar) for e in sources):
                registers[index] = registers[index]._replace(file=VGPR)
    return registers


def _is_uniform_truth(value: Expr) -> bool:
    return value.type is I1 and value.level <= Level.UNIFORM


def _passed(s: Selector, values: Sequence[Expr], receivers: Sequence[Expr]) -> list[Value]:
    """The values for parameters or results. A uniform truth value is passed as a mask of all ones or all zeros."""
    passed: list[Value] = []
    for value, receiver in zip(values, receivers, strict=True):
        if _is_uniform_truth(receiver) and not is_uniform_mask(s, value):
            set_scc_if_any(s.kernel, s.register(value))
            passed.append(on_masks(s, "cselect", -1, 0))
        else:
            passed.append(s.operand(value))
    return passed


def _receive(s: Selector, receivers: Sequence[Expr], registers: Sequence[Register]) -> None:
    s.values.update(zip(receivers, registers, strict=True))


@selects("any", "repeat")
def _repeat(s: Selector, e: Repeat) -> None:
    inits = _passed(s, e.inits, e.carried)
    enter = None if e.enter is TRUE else _condition(s, e.enter)
    loop = constructs.Loop(s.kernel, _registers_in_loop(s, e), inits, enter)
    _receive(s, e.carried, loop.params)
    s.uniform_masks.update(filter(_is_uniform_truth, e.carried))
    with s.within(e, e.body):
        nexts = _passed(s, e.next_values, e.carried)
        _receive(s, e.results, loop.end(nexts, _condition(s, e.again)))
    for result, carried in zip(e.results, e.carried):
        if _is_uniform_truth(result) and _is_uniform_truth(carried):
            s.uniform_masks.add(result)


@selects("any", "if")
def _if(s: Selector, e: If) -> None:
    results = e.results
    branch = constructs.If(s.kernel, [_registers_for(s, each) for each in results], _condition(s, e.condition))
    with s.within(e, e.then):
        branch.otherwise(_passed(s, e.then.yields, results))
    with s.within(e, e.otherwise):
        _receive(s, results, branch.end(_passed(s, e.otherwise.yields, results)))
    s.uniform_masks.update(filter(_is_uniform_truth, results))


@selects("any", "result")
def _result(s: Selector, e: Result) -> Value:
    """Its construct has given it its registers."""
    return s.values[e]
