"""Numbers and ranges at which arithmetic tends to go wrong."""

import math
from random import Random

from rocroller_dialect.core.datatypes import I1, Type
from rocroller_dialect.core.semantics.floats import decode, encode

_BITS = (1, 2, 3, 4, 5, 6, 7, 8, 8, 10, 12, 15, 16, 16, 20, 23, 24, 24, 30, 31, 31, 32, 32, 33, 40, 50, 53, 62, 63, 64)
_FLOATS = (0.0, 0.5, 1.0, 1.0, 2.0, 4.0, 3.0, 0.1, 255.0, 448.0, 65504.0, 2.0**31, 2.0**64, 1e-40, math.inf, math.nan)


def power(rng: Random, t: Type) -> int:
    """A power of two at which some instruction or method stops being enough."""
    return 1 << rng.choice([bits for bits in _BITS if bits <= t.bits])


def small(rng: Random) -> int:
    """A size or a stride."""
    return rng.choice((1 << rng.randint(0, 8), rng.randint(1, 12), rng.randint(1, 8) * 8, rng.randint(1, 300)))


def edge(rng: Random, t: Type) -> int:
    """A value of any type but a pointer."""
    if t.is_vector:
        return t.join([edge(rng, t.inner) for _ in range(rng.choice((1, t.count)))] * t.count)
    if t.is_float:
        number = rng.choice((rng.choice(_FLOATS), rng.uniform(0, 8))) * rng.choice((1, 1, -1))
        return rng.getrandbits(t.bits) if rng.random() < 0.15 else encode(number, t)
    if t is I1:
        return rng.getrandbits(1)
    near_power = power(rng, t) + rng.choice((-1, -1, 0, 0, 1))
    size = rng.choice((small(rng), small(rng), near_power, near_power, rng.randrange(power(rng, t)), rng.randint(0, 2)))
    return t.wrap(-size if rng.random() < (0.3 if t.is_signed else 0.1) else size)


def bounds(rng: Random, t: Type) -> tuple[int, int]:
    """A range that an argument may promise."""
    high = min(rng.choice((power(rng, t) - rng.getrandbits(1), abs(edge(rng, t)))), t.max)
    low = rng.choice((0, 0, 1, 1, 2, -high, -high - 1, edge(rng, t), high - small(rng)))
    low, high = sorted((max(low, t.min), high))
    return low, high


def within(rng: Random, t: Type, low: int, high: int, step: int = 1) -> int:
    """A multiple of `step`, often at an end of the range."""
    first, last = -(-low // step), high // step
    choices = (first, last, last, rng.randint(first, last), edge(rng, t) // step, small(rng))
    return rng.choice([choice for choice in choices if first <= choice <= last]) * step


def setting(value: int, t: Type) -> str:
    """A value as a `// launch:` line writes it."""
    if t.is_vector:
        return ",".join(setting(element, t.inner) for element in t.split(value))
    return repr(decode(value, t)) if t.is_float else str(value)
