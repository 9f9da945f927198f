"""Operations across a wave or a workgroup, where all its work-items are sure to arrive together."""

from rocroller_dialect.core.datatypes import F16, F32, F64, INTEGERS, UI32, Kind, vector
from rocroller_dialect.core.matrices import products
from rocroller_dialect.core.targets import Feature
from rocroller_dialect.graph.control import counter, param
from rocroller_dialect.graph.expr import Expr, constant, node

from ..operands import loaded, operand
from .nest import Nest, Together


def reduction(d: Nest) -> list[Expr]:
    if not d.whole_waves:
        return []
    t = d.one_of(d.word, d.word, F32, F32, F16, F64, d.one_of(*INTEGERS), vector(2, F32))
    # The sign of the least of 0 and -0 is free.
    combiner = d.one_of("add", "min", "max") if t.kind in Kind.INT else "add"
    is_of_workgroup = d.place.together is Together.WORKGROUP and not d.is_fragment and d.chance(0.65)
    return [d.here.add("workgroup_reduce" if is_of_workgroup else "wave_reduce", t, (operand(d, t),), (combiner,))]


def shuffle(d: Nest) -> list[Expr]:
    if not d.whole_waves:
        return []
    value = operand(d, d.one_of(d.word, F32))
    lane = d.one_of(node("lane_id", UI32) ^ d.one_of(1, 2, 8, 16, 32), d.varying(d.any_company()))
    return [d.here.add("shuffle", value.type, (value, lane))]


def first_lane(d: Nest) -> list[Expr]:
    return [d.here.add("to_scalar", UI32, (d.varying(Together.WAVE),))] if d.whole_waves else []


def matrix_loop(d: Nest) -> list[Expr]:
    """Products into a carried accumulator. It is approximate, so it goes straight to memory."""
    if not d.whole_waves or d.in_loop:
        return []
    product = d.rng.choice(products(d.target))
    a_type, b_type, t = product.operand_types
    start, stop, step = constant(0, UI32), d.up_to(3, Together.WORKGROUP), constant(1, UI32)
    body = d.here.nested(is_loop=True)
    index, total = counter(body.scope, start, stop, step), param(body.scope, 1, t)
    a, b = body.load(d.buffer(a_type, 3 * d.items), index * d.items + d.item), loaded(d, b_type, d.item)
    following = body.add("matrix_multiply", t, (a, b, total), (product.shape,))
    first = d.one_of(constant(0, t), d.load(d.buffer(t, d.items), d.item))
    loop = d.here.add_for(start, stop, step, [first], body.region([index, total], [following]))
    d.store(loop.result(0), d.buffer(t, d.items), d.item)
    return []


def more_than_the_vgprs(d: Nest) -> list[Expr]:
    """A loop carries more words than there are VGPRs, so that some must live in AGPRs."""
    if d.here.scope.depth or d.is_fragment or not d.target.has(Feature.ACCUMULATOR_REGISTERS):
        return []
    t, count = vector(16, UI32), 17
    base = d.buffer(t, count * d.items)
    start, stop, step = constant(0, UI32), d.up_to(2, d.any_company()), constant(1, UI32)
    inits = [d.load(base, d.item * count + n) for n in range(count)]
    body = d.here.nested(is_loop=True)
    params = [param(body.scope, n, t) for n in range(1, count + 1)]
    region = body.region([counter(body.scope, start, stop, step), *params], [each + 1 for each in params])
    for n, result in enumerate(d.here.add_for(start, stop, step, inits, region).results):
        d.store(result, base, d.item * count + n)
    return []
