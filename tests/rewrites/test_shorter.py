"""Shapes that rocRoller leaves alone and a pass here shortens, and near misses that must stay."""

import pytest
from support.expressions import assert_refines
from support.passes import after_passes, unknown

from rocroller_dialect.core.datatypes import BUFFER, F32, I1, I32, SI8, SI32, SI64, UI8, UI16, UI32, UI64, pointer
from rocroller_dialect.graph.expr import TRUE, constant, node, postorder, select

x, y, z = (unknown(UI32, index) for index in range(3))
signed, half, wide, other = unknown(SI32), unknown(UI16), unknown(UI64), unknown(UI64, 1)
p, buffer, address = unknown(I1), unknown(BUFFER), unknown(pointer(F32))
zero, ones = constant(0, UI32), constant(-1, UI32)


def put(source, into, offset, width):
    return node("bitfield_combine", into.type, (source, into), (0, offset, width))


def shl_add(a, n, b):
    return node("shl_add", a.type, (a, a.like(n), b))


PAIRS = {
    "simplify": [
        *((before, x) for before in (x | 0, x ^ 0, x & -1, (-x).apply("neg"), select(p, x, x), x + y - y)),
        *((before, zero) for before in (x - x, zero << y, zero / x)),
        (zero / 0, zero / 0),
        (x - 3, x + -3),
        (x.like(3).compare("lt", x), x.compare("gt", 3)),
        (~x.compare("lt", y), x.compare("ge", y)),
        (p.compare("eq", 0), ~p),
        (p & TRUE, p),
        (select(~p, x, y), select(p, y, x)),
        (select(TRUE, address, unknown(address.type, 1)), address),
        (address.reinterpret(UI64).reinterpret(address.type), address),
        (half.convert(SI32).convert(UI64), half.convert(UI64)),
        (signed.convert(UI32).convert(UI64), signed.convert(UI32).convert(UI64)),
        (x << (y & 31), x << y),
        (x << (y & 15), x << (y & 15)),
        (put(z, put(y, put(x, buffer, 8, 8), 64, 32), 0, 16), put(y, put(z, buffer, 0, 16), 64, 32)),
        (put(ones, put(y, constant(0, BUFFER), 64, 32), 96, 4), put(y, constant(15 << 96, BUFFER), 64, 32)),
        (put(z, put(y, put(x, wide, 8, 8), 12, 8), 0, 16), put(z, put(y, put(x, wide, 8, 8), 12, 8), 0, 16)),
        (put(y, put(x, buffer, 32, 16), 64, 32).extract(36, 4, UI8), x.extract(4, 4, UI8)),
    ],
    "fuse-associative": [
        (x - 1 - 33, x + -34),
        ((x + 1) + (y + 2), x + y + 3),
        (x + 1 + y + 2, x + y + 3),
        ((x + 1) * 6 + 2, x * 6 + 8),
        ((x + 1 << 4) + 2, (x << 4) + 18),
        (signed.shift("lshr", 3) >> 4, signed.shift("lshr", 7)),
        (signed >> 20 >> 20, signed >> 31),
        ((signed >> 3).shift("lshr", 4), (signed >> 3).shift("lshr", 4)),
    ],
    "combine-shifts": [
        (half << 4 >> 4, half & 4095),
        (x << 36 >> 4, x & 0xFFFFFFF),
        ((x >> 8 << 3) & 0xFF, (x >> 5) & 0xF8),
        ((x & 255) << 8 >> 3, (x & 255) << 5),
    ],
    "fuse-ternary": [
        (y + (x << z), shl_add(x, z, y)),
        (z + x * y, x.apply("mul_add", y, z)),
        (x * y - 3, x.apply("mul_add", y, -3)),
        ((x * y + z) ^ (x * y), (x * y + z) ^ (x * y)),
    ],
    "fast-multiplication": [
        (signed * -(2**31), signed << 31),
        (signed * -1, -signed),
        (x * 9, shl_add(x, 3, x)),
        (y + x * -8, y - (x << 3)),
    ],
    "convert-propagation": [
        ((wide + other).convert(SI8), wide.convert(SI8) + other.convert(SI8)),
        ((wide << (y & 31)).convert(UI32), wide.convert(UI32) << (y & 31)),
        ((x.convert(SI64) / y.convert(SI64)).convert(UI32), x / y),
        ((x.convert(UI64) >> 4).convert(UI32), x >> 4),
        ((~wide).convert(I32), ~wide.convert(I32)),
    ],
}


@pytest.mark.parametrize(("name", "before", "after"), [(name, *pair) for name in PAIRS for pair in PAIRS[name]])
def test_it_becomes(name, before, after):
    assert after_passes([name], before) == [after]
    assert_refines([before], [after], trials=10)


@pytest.mark.parametrize("into", [unknown(SI8), half, x, wide, buffer], ids=lambda into: str(into.type))
@pytest.mark.parametrize("source", [unknown(UI8, 2), unknown(SI32, 2), unknown(SI64, 2)], ids=lambda s: str(s.type))
def test_every_combine_can_be_lowered(source, into):
    size, room = source.type.bits, into.type.bits
    fields = {
        (start, offset, width)
        for width in (1, 7, min(size, room))
        for start in (0, size - width)
        for offset in (0, (room - width) // 2, room - width)
    }
    before = [node("bitfield_combine", into.type, (source, into), field) for field in sorted(fields)]
    after = after_passes(["lower-bitfield-combine"], *before)
    assert "bitfield_combine" not in {expr.op for expr in postorder(after)}
    assert_refines(before, after, trials=8)
