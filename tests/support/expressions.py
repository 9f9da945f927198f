"""Seeded random expressions, and a comparison of graphs by evaluation."""

import random

from rocroller_dialect.core.datatypes import BUFFER, F32, I1, I32, INTEGERS, SI32, UI32, VOID, vector
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.graph.body import Body, Launch
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import concatenate, constant, definition, node, select
from rocroller_dialect.graph.scopes import TOP, Anchor

WORDS = (*INTEGERS, I32)


def edge_value(rng, t):
    """Mostly the values at which rules go wrong."""
    power = 1 << rng.randrange(t.bits)
    choices = (0, 1, -1, t.min, t.max, power, -power, power - 1, power + 1, rng.randint(-9, 9), rng.randrange(70))
    return t.wrap(rng.choice((*choices, rng.getrandbits(t.bits), rng.getrandbits(t.bits))))


class Generator:
    """Draws on few types, leaves and constants, so that the shapes which rules look for come up often."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.types = rng.sample(WORDS, rng.randint(1, 3))
        self.forms = rng.sample(_FORMS, rng.randint(2, 6))
        self.made = {}

    def leaf(self, t):
        rng = self.rng
        if rng.random() < 0.25:
            bounded = t in INTEGERS and rng.random() < 0.4
            bounds = rng.choice(((0, 100), (2, t.max), (t.min // 2, 7))) if bounded else None
            return node("command_arg", t, (), (f"{t}_{bounds}", bounds, 1, False))
        first = 4 * rng.randrange(3)
        return node("register", t, (), (f"v{first}" if t.words == 1 else f"v[{first}:{first + t.words - 1}]", None))

    def operand(self, t, depth):
        return constant(edge_value(self.rng, t), t) if self.rng.random() < 0.45 else self.expression(t, depth)

    def expression(self, t, depth):
        rng, made = self.rng, self.made.setdefault(t, [])
        if made and rng.random() < 0.15:
            return rng.choice(made[-4:])
        if depth <= 0:
            made.append(self.leaf(t))
        elif t is I1:
            made.append(_truth(self, depth - 1))
        elif t is BUFFER:
            made.append(rng.choice((_combine, _combine, _concatenate))(self, t, depth - 1))
        else:
            made.append(rng.choice(self.forms)(self, t, depth - 1) or self.expression(t, depth - 1))
        return made[-1]

    def pair(self, t, depth):
        return self.rng.sample([self.expression(t, depth), self.operand(t, depth)], 2)

    def amount(self, t, depth):
        rng = self.rng
        if rng.random() < 0.2:
            return self.expression(rng.choice(self.types), depth - 1)
        return constant(rng.choice((0, 3, 3, 4, t.bits - 1, t.bits // 2 + 4, rng.randint(-70, 70))), SI32)

    def span(self, size, most):
        """The offset and width of a field."""
        width = min(self.rng.choice((1, 4, 8, 8, 16, 32, 64, self.rng.randint(1, most))), most, size)
        offset = self.rng.randint(0, size - width)
        return self.rng.choice((0, offset, offset & -8, offset & -32)), width


def _binary(*ops):
    def form(g, t, depth):
        op = g.rng.choice(ops)
        return None if t is I32 and op not in ("and", "or", "xor") else node(op, t, tuple(g.pair(t, depth)))

    return form


def _unary(g, t, depth):
    ops = ("not",) if t is I32 else ("not", "neg", "neg", "abs", "random_number" if t is UI32 else "to_scalar")
    return g.expression(t, depth).apply(g.rng.choice(ops))


def _shift(g, t, depth):
    op = g.rng.choice(("shl", "lshr") if t is I32 else ("shl", "shl", "lshr", "ashr"))
    return g.expression(t, depth).shift(op, g.amount(t, depth))


def _fused(g, t, depth):
    if t is I32:
        return None
    (a, b), n = g.pair(t, depth), g.amount(t, depth)
    return g.rng.choice(
        (node("mul_add", t, (a, b, g.operand(t, 1))), node("shl_add", t, (a, n, b)), node("add_shl", t, (a, b, n)))
    )


def _select(g, t, depth):
    return select(g.expression(I1, depth), *g.pair(t, depth))


def _convert(g, t, depth):
    source = g.expression(g.rng.choice((*g.types, *g.types, I1)), depth)
    if source.type.bits == t.bits > 1 and g.rng.random() < 0.5:
        return node("reinterpret", t, (source,))
    if g.rng.random() < 0.05:
        source = source.convert(F32) * g.rng.choice((1, 0, 3))
    return node("convert", t, (source,), (False,))


def _extract(g, t, depth):
    source = g.expression(g.rng.choice((*g.types, *g.types, BUFFER)), depth)
    return source.extract(*g.span(source.type.bits, t.bits), t)


def _combine(g, t, depth):
    source = g.operand(g.rng.choice(g.types), depth - 1)
    offset, width = g.span(t.bits, source.type.bits)
    start = g.rng.choice((0, g.rng.randint(0, source.type.bits - width)))
    return node("bitfield_combine", t, (source, g.operand(t, depth)), (start, offset, width))


def _concatenate(g, t, depth):
    parts, left = [], t.bits
    while left:
        parts.append(g.operand(g.rng.choice([s for s in WORDS if t.bits // 4 <= s.bits <= left]), depth - 1))
        left -= parts[-1].type.bits
    return concatenate(parts, t)


def _element(g, t, depth):
    return _concatenate(g, vector(2, t), depth).element(g.rng.randrange(2))


def _truth(g, depth):
    kind, t = g.rng.randrange(7), g.rng.choice((*g.types, *g.types, I1))
    if kind < 3:
        a, b = g.pair(t, depth)
        return a.compare(g.rng.choice(("eq", "ne", "lt", "le", "gt", "ge")[: 6 if t in INTEGERS else 2]), b)
    if kind == 3:
        return ~g.expression(I1, depth)
    return (_binary("and", "or", "xor"), _select, _convert)[kind - 4](g, I1, depth)


_FORMS = (
    *(_binary(*ops) for ops in (("add", "sub"), ("add", "mul"), ("div", "rem"), ("min", "max", "mul_hi"))),
    *(_binary("and", "or", "xor"), _binary("and"), _unary, _shift, _shift, _fused, _select),
    *(_convert, _convert, _extract, _combine, _concatenate, _element),
)


def random_body(seed, results=3):
    """Its roots bind a tag to each expression. Odd seeds give the body of a kernel."""
    g = Generator(seed)
    values = [g.expression(g.rng.choice((*g.types, *g.types, I1)), g.rng.randint(2, 4)) for _ in range(results)]
    roots = [node("define_tag", VOID, (value,), (index, Anchor(TOP, index))) for index, value in enumerate(values)]
    return Body(roots, kernel=Launch("k", (64, 1, 1)) if seed % 2 else None)


def _leaves(seed):
    """Values for leaves that depend only on the seed and on what the leaf is called."""

    def leaf(expr):
        if defined := definition(expr):
            # What is undefined at launch is packed as any value.
            value = evaluate([defined], leaf)[defined]
            return expr.type.wrap(0x5A5A5A5A5A5A5A5A) if value is None else value
        name = expr.attrs[0].index if expr.op == "value" else expr.attrs[0]
        rng = random.Random(f"{seed} {expr.op} {name} {expr.type}")
        step = getattr(expr, "multiple_of", 1)
        return max(expr.low, min(expr.high, edge_value(rng, expr.type) // step * step))

    return leaf


def _same(a, b, t):
    return a == b or (t.is_float and b is not None and all(floats.decode(v, t) != floats.decode(v, t) for v in (a, b)))


def assert_refines(before, after, trials=40, context=""):
    """Each of `after` has the type of its partner in `before`, and its value wherever that is defined."""
    assert [expr.type for expr in before] == [expr.type for expr in after], context
    for trial in range(trials):
        values = evaluate([*before, *after], _leaves(trial))
        for old, new in zip(before, after):
            assert values[old] is None or _same(values[old], values[new], old.type), (
                f"{context}: {values[old]} became {values[new]} in trial {trial}"
            )
