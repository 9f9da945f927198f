"""Rules as ordinary xDSL patterns, for `canonicalize` and for users' own pipelines."""

from dataclasses import dataclass
from functools import cache

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from ...core.errors import Error
from ...core.operators import FOLDABLE
from ...graph.expr import postorder
from ...graph.lift import Lifter
from ...ops import OPERATIONS, ExpressionOp
from ..simplify import SIMPLIFY
from .base import RulePass, find_pass
from .driver import RuleSet
from .rule import Rule, subterms

_DEPTH = 6
"""How many operations a pattern looks through: more than any rule's shape needs."""


@dataclass(frozen=True)
class RulePattern(RewritePattern):
    """Applies the first rule that matches. What it leaves unused is erased, and its comments move to the result."""

    rules: RuleSet

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, ExpressionOp) or op.OPERATOR.name not in FOLDABLE:
            return
        lifter = Lifter()
        expr = lifter.value(op.result, _DEPTH)
        values = lifter.body.outer
        uses = {node: 1 if value.has_one_use() else 2 for node, value in values.items()}
        if (result := self.rules.step(expr, uses)) is None:
            return
        for node in postorder([result], values):
            new = OPERATIONS[node.op].of([values[arg] for arg in node.args], node.type, node.attrs)
            new.location = op.location
            values[node] = rewriter.insert(new).result
        heir = values[result].owner
        # A value that no operation of ours defines has no place for a comment, so a user takes it.
        if not isinstance(heir, ExpressionOp):
            heir = next((use.operation for use in op.result.uses if isinstance(use.operation, ExpressionOp)), op)
        operands, comments = list(op.operands), [op.comment]
        rewriter.replace(op, (), [values[result]])
        comments = [*_erase_unused(operands, rewriter), *comments]
        if isinstance(heir, ExpressionOp) and any(comments):
            merged = [heir.comment, *comments] if heir is values[result].owner else [*comments, heir.comment]
            heir.attributes["comment"] = StringAttr("; ".join(dict.fromkeys(filter(None, merged))))


def _erase_unused(values: list[SSAValue], rewriter: PatternRewriter) -> list[str | None]:
    """Gives the comments of what it erased, inner first."""
    comments = []
    while values:
        op = values.pop().owner
        if isinstance(op, ExpressionOp) and not op.OPERATOR.effects and op.parent and op.result.first_use is None:
            comments.append(op.comment)
            values += op.operands
            rewriter.erase(op)
    return comments[::-1]


def rewrite_pattern(name: str) -> RewritePattern:
    """The rules of a transformation, such as `combine-shifts`, as one pattern."""
    found = find_pass(name)
    if not issubclass(found, RulePass):
        raise Error(f"{found.name} is not a set of local rules, so it can only run as a pass")
    return RulePattern(found.rules)


@cache
def canonical_pattern() -> RewritePattern:
    """The identities that give a constant or an existing value. Building nothing, they cannot undo another pattern."""
    rules = (rule for rule in SIMPLIFY if isinstance(rule, Rule))
    return RulePattern(RuleSet(r for r in rules if r.after.op == "number" or r.after in subterms(r.before)))
