"""Atomics: global, through a buffer descriptor, and in LDS."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ....core.errors import Error
from ..arithmetic import extremum, flush
from ..decoder import Decoder, Execute
from ..formats import BF16
from ..wave import Array, Wave
from .ports import BufferPort, GlobalPort, LdsPort, Port


class _Operation(NamedTuple):
    """`function` takes the old value and the data, as arrays of `dtype`. Data that compares is new, then expected."""

    dtype: str
    size: int
    function: Callable[..., Array]
    inputs: int = 1


def _swap_if_equal(old: Array, new: Array, expected: Array) -> Array:
    return np.where(old == expected, new, old)


def _add_bf16(old: Array, data: Array) -> Array:
    return BF16.encode(BF16.values[old] + BF16.values[data])


def _operations() -> Iterator[tuple[str, _Operation]]:
    """By gfx12's names."""
    for size in (4, 8):
        on_integers: dict[str, Callable[..., Array]] = {
            "add_u": operator.add,
            "sub_u": operator.sub,
            "and_b": operator.and_,
            "or_b": operator.or_,
            "xor_b": operator.xor,
            "min_u": np.minimum,
            "max_u": np.maximum,
            "min_i": np.minimum,
            "max_i": np.maximum,
            "swap_b": lambda old, new: new,
            "inc_u": lambda old, limit: np.where(old >= limit, 0, old + 1),
            "dec_u": lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1),
        }
        for name, function in on_integers.items():
            yield f"{name}{8 * size}", _Operation(f"{'i' if name.endswith('i') else 'u'}{size}", size, function)
        yield f"cmpswap_b{8 * size}", _Operation(f"u{size}", size, _swap_if_equal, inputs=2)
        yield f"add_f{8 * size}", _Operation(f"f{size}", size, operator.add)
        for name in ("min", "max"):
            yield f"{name}_f{8 * size}", _Operation(f"f{size}", size, extremum(name == "max", spreads="none"))
    yield "pk_add_f16", _Operation("f2", 4, operator.add)
    yield "pk_add_bf16", _Operation("u2", 4, _add_bf16)


def _asks_for_old_value(decoder: Decoder) -> bool:
    modifiers = decoder.statement.modifiers
    if decoder.target.is_gfx12:
        return modifiers.get("th", "").endswith("_RETURN")
    return ("glc" if decoder.target.name == "gfx90a" else "sc0") in modifiers


def _atomic(family: type[Port], operation: _Operation, decoder: Decoder) -> Execute:
    dtype, size, function, inputs = operation
    returns = "_rtn_" in decoder.name if family is LdsPort else _asks_for_old_value(decoder)
    if family is GlobalPort and len(decoder.operands) != 3 + returns:
        raise Error("an atomic has a destination if, and only if, its cache bits ask for the old value")
    port, words = family(decoder, returns), size // 4
    if family is LdsPort:
        operands = decoder.expect(returns + inputs)
        data = operands[returns:][:: -1 if "_cmpst_" in decoder.name else 1]
        readers = [decoder.data_reader(operand, words) for operand in data]
    else:
        # A buffer atomic gives the old value in the first of its data registers.
        operands = decoder.expect(1 if family is BufferPort else returns + 1)
        readers = [decoder.data_reader(operands[-1], inputs * words)]
    destination = operands[0]._replace(length=words) if family is BufferPort else operands[0]
    write = decoder.rows_writer(destination, words) if returns else None
    flushes = decoder.flushes_f32 if family is LdsPort else decoder.target.name == "gfx90a"
    adjust = flush if flushes and decoder.name.endswith("_f32") else np.asarray

    def execute(wave: Wave) -> None:
        given = np.hsplit(np.hstack([read(wave) for read in readers]).view(dtype), inputs)

        def update(old: Array, lanes: Array) -> Array:
            new = function(adjust(old.view(dtype)), *(adjust(values[lanes]) for values in given))
            return adjust(new).astype(dtype).view(np.uint8)

        old = port.update(wave, size, update)
        if write:
            write(wave, old)

    return execute


_GFX9_STEMS = {"min_i": "smin", "min_u": "umin", "max_i": "smax", "max_u": "umax"}
_LDS_STEMS = {"swap": ("wrxchg", "storexchg"), "cmpswap": ("cmpst", "cmpstore")}


def _decoders() -> Iterator[tuple[str, Callable[[Decoder], Execute]]]:
    for name, operation in _operations():
        stem, _, t = name.rpartition("_")
        is_integer = t[0] in "uib" and not stem.startswith("pk")
        older = _GFX9_STEMS.get(f"{stem}_{t[0]}", stem) + "_x2" * (operation.size == 8) if is_integer else name
        for prefix, family in (("global", GlobalPort), ("buffer", BufferPort)):
            for spelling in (name, older):
                yield f"{prefix}_atomic_{spelling}", partial(_atomic, family, operation)
        for spelling in _LDS_STEMS.get(stem, (stem,)):
            for form in ("", "_rtn"):
                yield f"ds_{spelling}{form}_{t}", partial(_atomic, LdsPort, operation)


DECODERS = dict(_decoders())
