"""The values that loops carry, and that branches give."""

from collections.abc import Sequence

from rocroller_dialect.core.datatypes import BF16, F16, F32, F64, I1, INTEGERS, SCALARS, UI32, Kind, Type, vector
from rocroller_dialect.graph.control import param
from rocroller_dialect.graph.expr import Expr, concatenate, select
from rocroller_dialect.graph.scopes import Scope

from ..operands import early, operand, side
from .nest import Nest, as_word

_VECTORS = (vector(2, F16), vector(2, F32), vector(4, F32), vector(3, UI32), vector(4, INTEGERS[0]), vector(2, BF16))


def carried_types(d: Nest) -> list[Type]:
    """Types often come twice, so that values can change places."""
    types: list[Type] = []
    for _ in range(d.one_of(0, 1, 1, 1, 2, 2, 3)):
        rare = d.one_of(d.rng.choice(list(SCALARS.values())), d.rng.choice(_VECTORS), F64, F16)
        types.append(types[-1] if types and d.chance(0.4) else d.one_of(d.word, d.word, UI32, F32, I1, I1, rare, rare))
    return types


def initial(d: Nest, t: Type) -> Expr:
    return d.one_of(Nest.constant, Nest.constant, early, operand)(d, t)


def _change(d: Nest, value: Expr) -> Expr:
    """Every result is exact, so that a later loop may depend on it."""
    t = value.type
    if t is I1:
        return d.one_of(~value, value.apply(d.one_of("and", "or", "xor"), operand(d, I1)))
    if t.scalar.kind in Kind.INT:
        other = side(d, t)
        return d.one_of(value + other, value + other, value * 3 + other, value ^ other, value.apply("max", other))
    if t.scalar.kind is Kind.FLOAT:
        other = side(d, t)
        return d.one_of(value + other, value * other, -value, other.apply("mul_add", side(d, t), value))
    if t.is_vector:
        return concatenate([value.element((index + 1) % t.count) for index in range(t.count)], t)
    return select(operand(d, I1), value, operand(d, t))


def exact_floats(d: Nest) -> list[Expr]:
    value = _change(d, operand(d, d.one_of(F32, F32, F16, F64)))
    return [d.one_of(value, value, value.compare("lt", side(d, value.type)))]


def following(d: Nest, value: Expr, others: Sequence[Expr]) -> Expr:
    """What a carried value becomes. `others` are the counter, and the other carried values."""
    t = value.type
    alike = [other for other in others if other.type is t and other is not value]
    match d.rng.randrange(10):
        case 0 | 1 | 2 if alike:
            return d.rng.choice(alike)
        case 3 | 4 if t.kind in Kind.NUMBER:
            return as_word(d, d.rng.choice(others)).convert(t)
        case 5:
            return operand(d, t)
        case 6:
            return select(operand(d, I1), _change(d, value), value)
    return _change(d, value)


class Carried:
    """The parameters of one loop. The last is a digest of what the body computes and would otherwise drop."""

    def __init__(self, d: Nest, scope: Scope, first_index: int, inits: Sequence[Expr] = ()) -> None:
        """The caller says what becomes of the `inits` that it gives."""
        self._d, self._given = d, len(inits)
        self.inits = [*inits, *(initial(d, t) for t in carried_types(d)), d.constant(UI32)]
        self.params: list[Expr] = [param(scope, first_index + n, init.type) for n, init in enumerate(self.inits)]
        self._outer_pool = list(d.pool)

    @property
    def free(self) -> list[Expr]:
        """The parameters that the body may use as it likes."""
        return self.params[self._given : -1]

    def yields(self, given: Sequence[Expr], counters: Sequence[Expr]) -> list[Expr]:
        """The values for the next trip. If there is nothing to digest, the last parameter goes."""
        d = self._d
        nexts = [*given, *(following(d, value, [*counters, *self.free]) for value in self.free)]
        digest = d.digest([*self._outer_pool, *self.params], nexts, self.params[-1])
        if digest is not self.params[-1]:
            return [*nexts, digest]
        del self.inits[-1], self.params[-1]
        return nexts
