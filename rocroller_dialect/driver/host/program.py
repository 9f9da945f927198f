"""A launch region as straight-line code. Python and C each supply the primitives."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from ...core.datatypes import I1, Type, integer
from ...core.semantics.primitives import Primitives, on_primitives
from ...graph.evaluate import restore
from ...graph.expr import Expr, concatenate, constant, node, postorder

V = TypeVar("V")


class Program(Primitives[V]):
    """Collects assignments. None of them can trap, so they may run in any case, and be dropped if unused."""

    def __init__(self) -> None:
        self.values: dict[Expr, V] = {}
        """The value of each node so far. The caller puts in those of the command arguments."""
        self._variables: dict[str, str] = {}
        self._operands: dict[str, tuple[str, ...]] = {}
        self._simple: dict[Expr, Expr] = {}

    @abstractmethod
    def on_floats(self, expr: Expr, operands: Sequence[V]) -> V:
        """The bits of a scalar operation that `Primitives` does not cover."""

    def assign(self, template: str, *operands: str) -> str:
        """The variable that holds an expression. `template` has a `{}` for each operand."""
        variable = self._variables.setdefault(template.format(*operands), f"v{len(self._variables)}")
        self._operands.setdefault(variable, operands)
        return variable

    def assignments(self, results: Iterable[str]) -> list[tuple[str, str]]:
        """Each variable that `results` depend on, with its expression, in order."""
        needed = set(results)
        for variable, operands in reversed(self._operands.items()):
            if variable in needed:
                needed.update(operands)
        return [(variable, text) for text, variable in self._variables.items() if variable in needed]

    def compute(self, roots: Iterable[Expr]) -> list[V]:
        """The values of expressions that are known at launch. An undefined one gets some value."""
        simple = self._simplified(list(roots))
        for expr in postorder(simple, self.values):
            operands, types = [self.values[arg] for arg in expr.args], [arg.type for arg in expr.args]
            if expr.value is not None:
                self.values[expr] = self.constant(expr.value, expr.type)
            elif on_primitives(expr.op, expr.type, types):
                self.values[expr] = self.apply(expr.op, expr.type, operands, types, expr.attrs)
            else:
                self.values[expr] = self.on_floats(expr, operands)
        return [self.values[expr] for expr in simple]

    def all_defined(self, roots: Iterable[Expr]) -> V:
        """Whether expressions that have been computed are all defined, as an `i1`."""
        simple = [self._simple[root] for root in roots]
        known: dict[Expr, V] = {}
        for expr in postorder(simple):
            operands, types = [self.values[arg] for arg in expr.args], [arg.type for arg in expr.args]
            known[expr] = self.defined(expr.op, operands, types, [known[arg] for arg in expr.args], expr.attrs)
        result = self.constant(1, I1)
        for expr in simple:
            result = self.and_(result, known[expr], I1)
        return result

    def _simplified(self, roots: list[Expr]) -> list[Expr]:
        """The roots over command arguments, with no arithmetic on whole vectors."""
        restored, simple = restore(roots), self._simple
        for expr in postorder([restored[root] for root in roots], simple):
            rebuilt = expr.with_args(simple[arg] for arg in expr.args)
            if not expr.args or on_primitives(expr.op, expr.type, [arg.type for arg in expr.args]):
                simple[expr] = rebuilt
            elif expr.type.is_vector:
                columns = [[_element(arg, i) for arg in rebuilt.args] for i in range(expr.type.count)]
                parts = [_scalar(expr.op, expr.type.inner, column, expr.attrs) for column in columns]
                simple[expr] = concatenate(parts, expr.type)
            else:
                simple[expr] = _scalar(expr.op, expr.type, rebuilt.args, expr.attrs)
        simple.update({root: simple[restored[root]] for root in roots})
        return [simple[root] for root in roots]


def _element(expr: Expr, index: int) -> Expr:
    return expr.element(index) if expr.type.is_vector else expr


def _scalar(op: str, t: Type, args: Sequence[Expr], attrs: tuple[Any, ...]) -> Expr:
    """A scalar operation, with what it does to a float's bits spelt out on integers."""
    if t.is_float and op in ("neg", "abs"):
        bits = args[0].reinterpret(integer(t.bits, signed=False))
        sign = constant(1 << (t.bits - 1), bits.type)
        return (bits ^ sign if op == "neg" else bits & ~sign).reinterpret(t)
    if t.is_float and op == "bitfield_extract":
        return node(op, args[0].type if args[0].type.is_integer else args[0].type.unsigned, (args[0],), attrs).convert(
            t
        )
    return node(op, t, tuple(args), attrs)
