"""How far apart two sums are, where the host can tell: `4 * (i + n) + p` lies `4 * n` after `4 * i + p`."""

from collections.abc import Iterable

from ....core.datatypes import integer
from ....graph.expr import Expr, bare, is_copy, postorder
from ....graph.nodes import Access
from .expansion import Expansions, Reach
from .linear_form import LinearForm, constant_term, subtracted
from .linear_nodes import Uses, is_linear


def open_forms(values: Iterable[Expr]) -> dict[Expr, LinearForm]:
    """The form of each value, with every sum in it opened up."""
    values = list(values)
    sums = postorder(values, edges=lambda expr: expr.args if is_linear(expr) or is_copy(expr) else ())
    expansions = Expansions(sums, Uses([]))
    return {value: expansions.of_operand(value, Reach.ALL) for value in values}


def are_apart(a: Access, b: Access) -> bool:
    """Whether one work-item's two accesses, in one space, are a fixed distance apart that leaves no byte in common."""
    t = integer(a.pointer.type.bits, signed=False)
    first, second = bare(a.pointer), bare(b.pointer)
    forms = open_forms([first, second])
    difference = subtracted(forms[second], forms[first], t)
    distance = t.signed.wrap(constant_term(difference))
    is_fixed = len(difference) == bool(distance)
    return is_fixed and (distance >= a.pointer.type.inner.size or -distance >= b.pointer.type.inner.size)
