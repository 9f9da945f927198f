"""What an xDSL value is computed from, through kernel arguments and data-flow tags too."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import IsolatedFromAbove

from ..core.errors import Error
from . import ExpressionOp
from .places import place_of

_DEFINERS = {"kernel_arg": "define_arg", "load_kernarg": "define_arg", "dataflow_tag": "define_tag"}


class Cycle(Error):
    """Each of `values` is computed from the next, and the last is the first."""

    def __init__(self, values: Sequence[SSAValue]) -> None:
        owner = values[0].owner
        where = owner.parent_op() if isinstance(owner, Block) else owner
        super().__init__("this value is defined in terms of itself", place_of(where))
        self.values = values


def operator_of(value: SSAValue) -> str | None:
    """None for a value that `rrexpr` did not define."""
    return value.owner.OPERATOR.name if isinstance(value.owner, ExpressionOp) else None


def operands_of(value: SSAValue) -> Sequence[SSAValue]:
    return value.owner.operands if isinstance(value.owner, ExpressionOp) else ()


class Definitions:
    """Finds what kernel arguments and tags stand for. Each operation around them is searched once."""

    def __init__(self) -> None:
        self._scopes: dict[Operation, dict[tuple[str, Any], SSAValue]] = {}

    def of(self, value: SSAValue) -> SSAValue | None:
        """The defining value, nearest first, if this is a kernel argument or a tag and has one."""
        op = value.owner
        if not isinstance(op, ExpressionOp) or op.OPERATOR.name not in _DEFINERS:
            return None
        key, scope = (_DEFINERS[op.OPERATOR.name], op.key), op.parent_op()
        while scope is not None:
            if key in (defined := self._defined_in(scope)):
                return defined[key]
            scope = None if scope.has_trait(IsolatedFromAbove) else scope.parent_op()
        return None

    def _defined_in(self, scope: Operation) -> dict[tuple[str, Any], SSAValue]:
        if scope not in self._scopes:
            found = self._scopes[scope] = {}
            for op in (op for region in scope.regions for block in region.blocks for op in block.ops):
                if isinstance(op, ExpressionOp) and op.OPERATOR.name in _DEFINERS.values():
                    # An argument is read by its name, or by its offset.
                    found |= {(op.OPERATOR.name, attr): op.operands[0] for attr in op.attrs}
        return self._scopes[scope]


def dependencies(
    roots: Iterable[SSAValue], inputs: Callable[[SSAValue], Sequence[SSAValue]] = operands_of
) -> dict[SSAValue, Sequence[SSAValue]]:
    """Each value that `inputs` leads to from the roots, with its inputs, which come before it."""
    done: dict[SSAValue, Sequence[SSAValue]] = {}
    entered: set[SSAValue] = set()
    stack = list(roots)[::-1]
    while stack:
        value = stack[-1]
        needed = inputs(value)
        if missing := [each for each in needed if each not in done]:
            if value in entered:
                path = [waiting for waiting in stack if waiting in entered and waiting not in done]
                raise Cycle(path[path.index(value) :])
            entered.add(value)
            stack += reversed(missing)
        else:
            done.setdefault(stack.pop(), needed)
    return done
