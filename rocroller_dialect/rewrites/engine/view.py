"""xDSL values seen as nodes of the graph, so that a pattern can run the rules that are proved.

Only operations that may stand anywhere are looked into. The result of a load, of an operation across lanes or of
another dialect is a leaf that equals no other, so no rule can merge it with another, or compute it elsewhere.
"""

from collections.abc import Iterator, Sequence
from types import MethodType

from xdsl.ir import Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import InsertPoint

from ...core.datatypes import VOID
from ...graph.body import Launch
from ...graph.expr import Expr, node, postorder
from ...graph.lift import Lifter, lift_launch
from ...graph.scopes import START
from ...ops import OPERATIONS, DataflowTagOp, DefineArgOp, ExpressionOp, KernelOp
from ...ops.dependencies import dependencies
from ...ops.types import from_xdsl
from .dominance import Dominance
from .driver import Rewriter, RuleSet


def is_movable(op: object) -> bool:
    """Whether this operation gives the same value wherever its operands are known. A tag's depends on its block."""
    if not isinstance(op, ExpressionOp) or isinstance(op, DataflowTagOp):
        return False
    return not op.OPERATOR.effects and not op.OPERATOR.convergent


def is_transparent(op: object) -> bool:
    """Whether rules may look into this operation."""
    return is_movable(op) or (isinstance(op, ExpressionOp) and op.OPERATOR.name in ("command_arg", "to_scalar"))


def kernel_around(op: Operation | None) -> KernelOp | None:
    while op is not None and not isinstance(op, KernelOp):
        op = op.parent_op()
    return op


def is_on_host(op: Operation) -> bool:
    """Whether this stands in a kernel's launch region."""
    parent = op.parent_op()
    return isinstance(parent, KernelOp) and op.parent_region() is parent.launch


class View:
    """It listens to a rewriter, and so stays true while any pattern changes the program."""

    def __init__(self) -> None:
        self.dominance = Dominance()
        self._nodes: dict[SSAValue, Expr] = {}
        self._homes: dict[SSAValue, Block] = {}
        self._values: dict[Expr, dict[Block, dict[SSAValue, None]]] = {}
        self._launches: dict[KernelOp, Launch] = {}
        self._rewriters: dict[RuleSet, Rewriter] = {}

    @staticmethod
    def of(rewriter: PatternRewriter) -> "View":
        """The one view that all patterns share during a sweep. It lives among the rewriter's listeners."""
        for handler in rewriter.operation_removal_handler:
            if isinstance(handler, MethodType) and isinstance(handler.__self__, View):
                return handler.__self__
        view = View()
        rewriter.operation_insertion_handler.append(view._inserted)
        rewriter.operation_modification_handler.append(view._changed)
        rewriter.operation_removal_handler.append(view._erased)
        return view

    def __contains__(self, expr: object) -> bool:
        """Whether a value that has been looked at computes this node."""
        return expr in self._values

    def __len__(self) -> int:
        return len(self._values)

    def launch(self, kernel: KernelOp) -> Launch:
        if kernel not in self._launches:
            self._launches[kernel] = lift_launch(kernel)
        return self._launches[kernel]

    def rewriter_for(self, rules: RuleSet) -> Rewriter:
        """It leaves alone the nodes that the program has, and remembers what it made of the others."""
        if rules not in self._rewriters:
            self._rewriters[rules] = Rewriter(rules, fixed=self)
        return self._rewriters[rules]

    def node(self, value: SSAValue) -> Expr:
        if value not in self._nodes:
            for each in dependencies([value], self._unseen_operands):
                expr = self._nodes[each] = self._lift(each)
                home = self._homes[each] = _block_of(each)
                self._values.setdefault(expr, {}).setdefault(home, {})[each] = None
        return self._nodes[value]

    def values_in(self, block: Block, expr: Expr) -> Sequence[SSAValue]:
        """The values of this block that compute a node."""
        return list(self._values.get(expr, {}).get(block, ()))

    def find(self, expr: Expr, point: InsertPoint) -> SSAValue | None:
        """A value that computes this node, and may be used at `point`."""
        return next(self._usable(expr, point), None) if expr in self else None

    def missing(self, expr: Expr, point: InsertPoint) -> list[Expr]:
        """The nodes that would have to be written to compute `expr` at `point`, operands first."""
        return postorder([expr], _Usable(self, point))

    def write(self, expr: Expr, rewriter: PatternRewriter, point: InsertPoint, source: Operation) -> SSAValue:
        """The value of a node at `point`. What is missing for it is inserted, with the location of `source`."""
        values: dict[Expr, SSAValue] = {}

        def value_of(needed: Expr) -> SSAValue:
            found = values.get(needed) or self.find(needed, point)
            assert found is not None
            return found

        for new in self.missing(expr, point):
            op = OPERATIONS[new.op].of([value_of(arg) for arg in new.args], new.type, new.attrs)
            op.location = source.location
            values[new] = rewriter.insert(op, point).result
            self.node(op.result)
        return value_of(expr)

    def would_move_across_lanes(self, old: Expr, new: Expr, point: InsertPoint) -> bool:
        """Whether `new` needs a `to_scalar` here in place of one that `old` has in another block."""
        if all(expr.op != "to_scalar" for expr in self.missing(new, point)):
            return False
        return any(e.op == "to_scalar" and not self.values_in(point.block, e) for e in postorder([old]))

    def _usable(self, expr: Expr, point: InsertPoint) -> Iterator[SSAValue]:
        for block, end in self.dominance.blocks_before(point.block, point.insert_before):
            for value in self._values[expr].get(block, ()):
                if isinstance(value.owner, Block) or self.dominance.precedes(value.owner, end):
                    yield value

    def _unseen_operands(self, value: SSAValue) -> list[SSAValue]:
        op = value.owner
        operands = op.operands if isinstance(op, Operation) and is_transparent(op) else ()
        return [operand for operand in operands if operand not in self._nodes]

    def _lift(self, value: SSAValue) -> Expr:
        op = value.owner
        if not isinstance(op, ExpressionOp) or not is_transparent(op):
            return node("value", from_xdsl(value.type) or VOID, (), (value, START))
        if op.operands:
            return node(op.OPERATOR.name, op.type, tuple(self._nodes[operand] for operand in op.operands), op.attrs)
        kernel = kernel_around(op)
        return Lifter(self.launch(kernel) if kernel else None).value(value)

    def _inserted(self, op: Operation) -> None:
        self.dominance.forget(op)
        if op.regions or (isinstance(op, DefineArgOp) and not self._is_known(op)):
            self._start_again()
        self._forget(op)

    def _is_known(self, definition: DefineArgOp) -> bool:
        kernel = kernel_around(definition)
        return kernel in self._launches and definition.key in self._launches[kernel].arguments

    def _erased(self, op: Operation) -> None:
        self.dominance.forget(op)
        self._changed(op)

    def _changed(self, op: Operation) -> None:
        if isinstance(op, KernelOp) or is_on_host(op):
            self._start_again()
        self._forget(op)

    def _start_again(self) -> None:
        for table in (self._nodes, self._homes, self._values, self._launches):
            table.clear()

    def _forget(self, op: Operation) -> None:
        """Drops the nodes of an operation, and all that were made from them."""
        stack: list[SSAValue] = list(op.results)
        while stack:
            value = stack.pop()
            if expr := self._nodes.pop(value, None):
                self._unlist(expr, value)
                stack += [use.operation.results[0] for use in value.uses if is_transparent(use.operation)]

    def _unlist(self, expr: Expr, value: SSAValue) -> None:
        blocks, block = self._values[expr], self._homes.pop(value)
        del blocks[block][value]
        if not blocks[block]:
            del blocks[block]
        if not blocks:
            del self._values[expr]


class _Usable:
    """The nodes that have a value at a point."""

    def __init__(self, view: View, point: InsertPoint) -> None:
        self._view, self._point = view, point

    def __contains__(self, expr: object) -> bool:
        return isinstance(expr, Expr) and self._view.find(expr, self._point) is not None


def _block_of(value: SSAValue) -> Block:
    block = value.owner if isinstance(value.owner, Block) else value.owner.parent
    assert block is not None
    return block
