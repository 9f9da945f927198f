"""Formulas as bit-vectors: exact, and the best way for shifts and masks.

A formula gets as many bits as its interval needs, or only the low ones if its users look at no more.
"""

from collections.abc import Sequence

from .exact import Exact, Model, evaluate, walk
from .smt import Answer, Solver

_LOW_BITS_SUFFICE = {"+": "bvadd", "-": "bvsub", "*": "bvmul", "&": "bvand", "|": "bvor", "^": "bvxor"}
_TRUTHS = ("<", "==", "and", "or", "not")
_PREPARE = ("simplify", "propagate-values", "solve-eqs", "simplify", "max-bv-sharing")


def solve(conditions: Sequence[Exact], solver: Solver, steps: int) -> Model | Answer:
    nodes = walk(conditions)
    encoding = _Encoding(nodes)
    lines = [*encoding.lines, *(f"(assert {encoding.truth(condition)})" for condition in conditions)]
    has_functions = any(node.op == "unknown" and node.args for node in nodes)
    found = solver.check(lines, (*_PREPARE, "smt") if has_functions else (*_PREPARE, "bit-blast", "aig", "sat"), steps)
    if isinstance(found, Answer):
        return found
    model: Model = {}

    def leaf(node: Exact, args: tuple[int, ...]) -> int:
        value = (found.get(encoding.names[node], 0) - node.low) % (1 << _width(node)) + node.low
        return model.setdefault((node.name, args), value)

    evaluate(nodes, leaf)
    return model


def _width(*nodes: Exact) -> int:
    """The bits that hold any of `nodes`: in two's complement if one can be negative."""
    low, high = min(node.low for node in nodes), max(node.high for node in nodes)
    return max(~low, high).bit_length() + 1 if low < 0 else max(high.bit_length(), 1)


def _literal(value: int, bits: int) -> str:
    return f"(_ bv{value % (1 << bits)} {bits})"


class _Encoding:
    def __init__(self, nodes: list[Exact]) -> None:
        self.lines: list[str] = []
        self.names: dict[Exact, str] = {}
        self._functions: dict[tuple[str, tuple[int, ...]], str] = {}
        self._sizes: dict[Exact, int] = {}
        wanted: dict[Exact, int] = {}
        for node in reversed(nodes):
            whole = _width(node)
            self._sizes[node] = whole if node.op == "unknown" else min(whole, wanted.get(node, whole))
            for arg, bits in zip(node.args, self._operand_sizes(node)):
                wanted[arg] = max(bits, wanted.get(arg, 0))
        for node in nodes:
            if not node.is_constant:
                self._define(node)

    def _operand_sizes(self, node: Exact) -> list[int]:
        size = self._sizes[node]
        if node.op in _LOW_BITS_SUFFICE or node.op in ("wrap", "where"):
            return [size] * len(node.args)
        if node.op == "unknown":
            return [max(_width(arg) + (arg.low >= 0), 65) for arg in node.args]
        if node.op == "<<":
            return [max(size, _width(node.args[1]))] * 2
        return [_width(*node.args) for _ in node.args]

    def truth(self, node: Exact) -> str:
        return self.names[node] if node.op in _TRUTHS else f"(= {self._bits(node, 1)} #b1)"

    def _bits(self, node: Exact, bits: int) -> str:
        if node.is_constant:
            return _literal(node.low, bits)
        name, size = self.names[node], self._sizes[node]
        if node.op in _TRUTHS:
            return f"(ite {name} {_literal(1, bits)} {_literal(0, bits)})"
        return _resize(name, size, bits, node.low < 0)

    def _define(self, node: Exact) -> None:
        name = self.names[node] = f"t{len(self.names)}"
        size, sizes = self._sizes[node], self._operand_sizes(node)
        args = [self._bits(arg, bits) for arg, bits in zip(node.args, sizes)]
        if node.op == "unknown":
            self._declare(node, args, sizes)
        elif node.op in _TRUTHS:
            self.lines.append(f"(define-fun {name} () Bool {self._condition(node, args)})")
        else:
            self.lines.append(f"(define-fun {name} () (_ BitVec {size}) {self._number(node, args, sizes[-1])})")

    def _declare(self, node: Exact, args: list[str], sizes: list[int]) -> None:
        name, size = self.names[node], self._sizes[node]
        self.lines.append(f"(declare-const {name} (_ BitVec {size}))")
        if node.high - node.low + 1 < 1 << size:
            at_most = "bvsle" if node.low < 0 else "bvule"
            self.lines.append(f"(assert ({at_most} {_literal(node.low, size)} {name}))")
            self.lines.append(f"(assert ({at_most} {name} {_literal(node.high, size)}))")
        if args:
            key = node.name, (size, *sizes)
            if key not in self._functions:
                self._functions[key] = f"f{name}"
                sorts = " ".join(f"(_ BitVec {bits})" for bits in sizes)
                self.lines.append(f"(declare-fun f{name} ({sorts}) (_ BitVec {size}))")
            self.lines.append(f"(assert (= {name} ({self._functions[key]} {' '.join(args)})))")

    def _condition(self, node: Exact, args: list[str]) -> str:
        if node.op in ("and", "or", "not"):
            return f"({node.op} {' '.join(map(self.truth, node.args))})"
        less = "bvslt" if min(arg.low for arg in node.args) < 0 else "bvult"
        return f"({less if node.op == '<' else '='} {args[0]} {args[1]})"

    def _number(self, node: Exact, args: list[str], bits: int) -> str:
        a, b, signed = args[0], args[-1], node.args[0].low < 0
        match node.op:
            case "wrap":
                return a
            case "where":
                return f"(ite {self.truth(node.args[0])} {args[1]} {b})"
            case "length":
                size = self._sizes[node]
                cases = (f"(ite (= ((_ extract {k} {k}) {a}) #b1) {_literal(k + 1, size)} " for k in range(bits)[::-1])
                return "".join(cases) + _literal(0, size) + ")" * bits
            case "<<":
                term = f"(bvshl {a} {b})"
            case ">>":
                term = f"({'bvashr' if signed else 'bvlshr'} {a} {b})"
            case "%":
                term = f"({'bvsmod' if signed else 'bvurem'} {a} {b})"
            case "//":
                sign = f"(bvashr {a} {_literal(bits - 1, bits)})"
                term = f"(bvxor {sign} (bvudiv (bvxor {sign} {a}) {b}))" if signed else f"(bvudiv {a} {b})"
            case _:
                term = f"({_LOW_BITS_SUFFICE[node.op]} {a} {b})"
        return _resize(term, bits, self._sizes[node], node.low < 0)


def _resize(term: str, size: int, bits: int, signed: bool) -> str:
    if bits > size:
        return f"((_ {'sign' if signed else 'zero'}_extend {bits - size}) {term})"
    return term if bits == size else f"((_ extract {bits - 1} 0) {term})"
