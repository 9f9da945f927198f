"""How the compiler's time and memory grow with the size of a kernel, and with sharing in it."""

import gc
import random
import time
import tracemalloc
from collections.abc import Iterable
from functools import partial

import rocroller_dialect as rr

from .host_time import race
from .tables import progress, table

_SMALL, _LARGE, _DEPTH = 2_000, 20_000, 200
_OPERATORS = ("add", "mul", "xor", "sub", "min", "or")
_WINDOW = 8
"""How far back an operand may lie, which bounds the registers needed."""
_OPERATIONS_A_STORE = 50


def _kernel(lines: Iterable[str], result: str) -> str:
    return "\n".join(
        [
            "rrexpr.kernel @k workgroup_size [64, 1, 1] {",
            '%p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>',
            '%n = rrexpr.command_arg "n" : ui32',
            "%i = rrexpr.workitem_id x : ui32",
            "%v0 = rrexpr.load %p[%i] : !rrexpr.ptr<ui32>, ui32",
            *lines,
            _store(result),
            "}",
        ]
    )


def _store(value: str) -> str:
    return f"rrexpr.store {value}, %p[%i] : !rrexpr.ptr<ui32>, ui32"


def mixed_kernel(operations: int) -> str:
    """Arithmetic in which each value depends on the last, with loads and stores along the way."""
    generator, lines = random.Random(0), []
    for n in range(1, operations + 1):
        if n % _OPERATIONS_A_STORE:
            other = generator.choice(["%n", *(f"%v{earlier}" for earlier in range(max(0, n - _WINDOW), n - 1))])
            lines.append(f"%v{n} = rrexpr.{generator.choice(_OPERATORS)} %v{n - 1}, {other} : ui32")
        else:
            lines += [_store(f"%v{n - 1}"), f"%v{n} = rrexpr.load %p[%v{n - 1}] : !rrexpr.ptr<ui32>, ui32"]
    return _kernel(lines, f"%v{operations}")


def deep_kernel(depth: int, shared: bool) -> str:
    """Sums and products. If `shared`, each value is used twice, and the expression as a tree is exponential."""
    lines = [
        f"%v{n} = rrexpr.{('add', 'mul')[n % 2]} %v{n - 1}, {f'%v{n - 2}' if shared and n > 1 else '%n'} : ui32"
        for n in range(1, depth + 1)
    ]
    return _kernel(lines, f"%v{depth}")


def _peak_megabytes(text: str, target: str) -> float:
    gc.collect()
    tracemalloc.start()
    try:
        rr.compile(text, target=target)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def scaling(target: str) -> str:
    """Each harder kernel beside its easier twin."""
    pairs = {
        f"{_LARGE:,} operations / {_SMALL:,}": (mixed_kernel(_LARGE), mixed_kernel(_SMALL)),
        f"{_DEPTH} deep, each value used twice / a chain": (deep_kernel(_DEPTH, True), deep_kernel(_DEPTH, False)),
    }
    rows = []
    for title, texts in progress(list(pairs.items()), "scaling"):
        hard, easy = (partial(rr.compile, text, target=target) for text in texts)
        row = [title]
        for high, low in (race(hard, easy, clock=time.process_time), [_peak_megabytes(text, target) for text in texts]):
            row += [f"{high:.3g} / {low:.3g}", f"{high / low:.2f}"]
        rows.append(row)
    return table(["kernels", "seconds", "ratio", "peak MB", "ratio"], rows)
