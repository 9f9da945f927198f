"""rocRoller's `simplify`: `(x * 1) - (y - y)` becomes `x`. The rules are in `identities/`."""

from functools import cache

from xdsl.ir import Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from ..core.operators import Effect
from ..graph.expr import TRUE
from ..ops import ExpressionOp
from .engine.base import RulePass, first_of
from .engine.driver import RuleSet
from .engine.editing import replace, substitute_operation
from .engine.pattern import RulePattern
from .engine.rule import Rule, subterms
from .engine.view import View, is_movable
from .identities import arithmetic, bitfields, concatenations, conversions, floats, logic

SIMPLIFY = RuleSet(
    arithmetic.RULES,
    logic.RULES,
    conversions.RULES,
    bitfields.RULES,
    concatenations.RULES,
    floats.RULES,
    logic.CONSTANTS_RIGHT,
)


class MergeEqual(RewritePattern):
    """Uses an earlier value that is the same, up to the order of operands. Unlike `cse`, it ignores comments."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if isinstance(op, ExpressionOp) and is_movable(op):
            view, point = View.of(rewriter), InsertPoint.before(op)
            expr = view.node(op.result)
            first_spelling = view.rewriter_for(SIMPLIFY).first_spelling(expr)
            if earlier := view.find(first_spelling, point) or view.find(expr, point):
                replace(op, earlier, rewriter)


class DropDefaults(RewritePattern):
    """Leaves out an access's condition if it is true, and its `else` if that is zero."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, ExpressionOp) or not op.OPERATOR.effects & Effect.MEMORY:
            return
        required, view = op.FORM.required, View.of(rewriter)
        match [view.node(operand) for operand in op.operands[required:]]:
            case [condition, *_] if condition is TRUE:
                kept = op.operands[:required]
            case [_, otherwise] if otherwise.value == 0:
                kept = op.operands[:-1]
            case _:
                return
        substitute_operation(op, op.of(kept, op.type, op.attrs), rewriter)


class Simplify(RulePass):
    """Folds constants, applies the identities that make code no longer, and merges equal operations.

    They cover neutral and absorbing operands, operations that cancel, logic, comparisons, `select`, chains of
    conversions, and fields of fields. Constants move to the right, `x - c` becomes `x + -c`, and a constant
    shift amount is reduced modulo the width. Floats get only the identities that hold for NaN and both zeros.
    Loads and operations across lanes are never merged.
    """

    name = "rr-simplify"
    rules = SIMPLIFY

    def pattern(self) -> RewritePattern:
        return first_of(super().pattern(), MergeEqual(), DropDefaults())


@cache
def canonical_pattern() -> RewritePattern:
    """The identities that give a constant or an existing value. Building nothing, they cannot undo another pattern."""
    rules = (rule for rule in SIMPLIFY if isinstance(rule, Rule))
    return RulePattern(RuleSet(r for r in rules if r.after.op == "number" or r.after in subterms(r.before)))
