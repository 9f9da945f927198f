"""rocRoller's `lowerExponential`."""

import math

from ..core.datatypes import BF16, F32, vector
from ..graph.expr import Expr, number
from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.rule import rewrite


@rewrite("float-exp-as-exp2", "exp")
def _exp_as_exp2(expr: Expr) -> Expr:
    # Rounding the constant and the product moves the result by at most |x| epsilons, half of what `exp` may.
    # But in bf16 the product's last bit is worth a factor of 1.4, enough to overflow a finite result.
    t = expr.type
    working = t if t.scalar is not BF16 else vector(t.count, F32) if t.is_vector else F32
    return (expr.args[0].convert(working) * number(math.log2(math.e), working)).apply("exp2").convert(t)


LOWER_EXPONENTIAL = RuleSet(_exp_as_exp2)


class LowerExponential(RulePass):
    """Turns `exp x` into `exp2 (x * log2 e)`, with the constant rounded to the type. `bf16` is computed in `f32`."""

    name = "rr-lower-exponential"
    rules = LOWER_EXPONENTIAL
