"""The parts of an operation, as its custom form gives them one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from xdsl.dialects.builtin import IndexType, VectorType, i1, i32
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand

from .attribute_parser import AttributeParser

_FIXED_TYPES: dict[str, Attribute] = {"index": IndexType(), "i1": i1, "i32": i32}
_DERIVED_TYPES: dict[str, Callable[[Attribute], Attribute]] = {
    "truths": lambda t: VectorType(i1, t.shape, t.scalable_dims) if isinstance(t, VectorType) else i1,
    "element": lambda t: getattr(t, "element_type", t),
}


@dataclass
class Reading:
    parser: AttributeParser
    operands: dict[str, tuple[Sequence[UnresolvedOperand], str]] = field(default_factory=dict)
    """Each group of operands, with the name of its type or types."""
    types: dict[str, Sequence[Attribute]] = field(default_factory=dict)
    properties: dict[str, Attribute] = field(default_factory=dict)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    arguments: list[Parser.Argument] = field(default_factory=list)
    """Those of the next region."""
    regions: list[Region] = field(default_factory=list)

    def types_of(self, name: str) -> Sequence[Attribute]:
        """`name` is one that the text has bound, a fixed type, or a derived one such as `element(T)`."""
        function, _, argument = name.removesuffix(")").partition("(")
        if argument:
            return [_DERIVED_TYPES[function](t) for t in self.types_of(argument)]
        return [_FIXED_TYPES[name]] if name in _FIXED_TYPES else self.types.get(name, ())

    def values_of(self, group: str) -> Sequence[SSAValue]:
        """A single type serves all operands of a group."""
        operands, name = self.operands.get(group, ((), ""))
        types = self.types_of(name)
        each = [*types] * len(operands) if len(types) == 1 or not operands else types
        return self.parser.resolve_operands(operands, each, self.parser.pos)

    def operand_list(self) -> list[UnresolvedOperand]:
        """None or more, with commas between."""
        optional, required = self.parser.parse_optional_unresolved_operand, self.parser.parse_unresolved_operand
        return self.parser.parse_optional_undelimited_comma_separated_list(optional, required) or []
