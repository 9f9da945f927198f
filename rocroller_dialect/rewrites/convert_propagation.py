"""rocRoller's `convertPropagation`. Each rule moves a truncation below one operation."""

from collections.abc import Iterator
from typing import Any

from ..core.datatypes import INTEGERS, Type
from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import (
    WORDS,
    Operand,
    Term,
    U,
    W,
    add_shl,
    apply,
    ashr,
    bits,
    convert,
    fits,
    lshr,
    n,
    p,
    s,
    select,
    shl,
    shl_add,
    umax,
    x,
    y,
    z,
    zeros,
)
from .engine.rule import Rule
from .identities.conversions import INTEGER_CHAINS


def _narrow(name: str, wide: Term, narrow: Operand, when: Any = None, on: tuple[Type, ...] = INTEGERS) -> Rule:
    truncates = bits(U) < W
    guard = truncates if when is None else truncates & when
    return Rule(f"narrow-{name}", convert(wide, U), narrow, guard, on=on, domains={U: on})


def _rules() -> Iterator[Rule]:
    low_x, low_y, low_z = (convert(operand, U) for operand in (x, y, z))

    # The low bits of these depend on the low bits of their operands alone.
    for op in ("add", "sub", "mul"):
        yield _narrow(op, apply(op, x, y), apply(op, low_x, low_y))
    for op in ("and", "or", "xor"):
        yield _narrow(op, apply(op, x, y), apply(op, low_x, low_y), on=WORDS)
    yield _narrow("neg", -x, -low_x)
    yield _narrow("not", ~x, ~low_x, on=WORDS)
    yield _narrow("mul-add", apply("mul_add", x, y, z), apply("mul_add", low_x, low_y, low_z))
    yield _narrow("to-scalar", apply("to_scalar", x), apply("to_scalar", low_x), on=WORDS)
    yield _narrow("select", select(p, x, y), select(p, low_x, low_y), on=WORDS)

    # A narrow shift reads fewer bits of its amount, so those that it ignores must be known to be zero.
    short = (~zeros(s) & (W - bits(U))) == 0
    yield _narrow("shl", shl(x, s), shl(low_x, s), short, on=WORDS)
    yield _narrow("add-shl", add_shl(x, y, s), add_shl(low_x, low_y, s), short)
    yield _narrow("shl-add", shl_add(x, s, y), shl_add(low_x, s, low_y), short)
    yield _narrow("shl-out", shl(x, n), 0, n >= bits(U), on=WORDS)
    yield _narrow("add-shl-out", add_shl(x, y, n), 0, n >= bits(U))
    yield _narrow("shl-add-out", shl_add(x, n, y), low_y, n >= bits(U))

    # These read the high bits, so their operands must be known to fit.
    yield _narrow("lshr", lshr(x, s), lshr(low_x, s), short & (umax(x) < (1 << bits(U))), on=WORDS)
    yield _narrow("ashr", ashr(x, s), ashr(low_x, s), short & fits(x, U))
    for op in ("div", "rem", "min", "max"):
        yield _narrow(op, apply(op, x, y), apply(op, low_x, low_y), fits(x, U) & fits(y, U))


CONVERT_PROPAGATION = RuleSet(INTEGER_CHAINS, _rules())


class ConvertPropagation(RulePass):
    """Pushes a truncating integer `convert` toward the leaves, so that the arithmetic under it is narrow.

    It passes a shift only if the amount is known to be below the narrow width, and a right shift, `div`, `rem`,
    `min` or `max` only if the operands are known to fit. It stops at floats and at all else that reads high bits.
    """

    name = "rr-convert-propagation"
    rules = CONVERT_PROPAGATION
