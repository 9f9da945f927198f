"""The instructions that steer a wave, or make it wait."""

from collections.abc import Iterator
from functools import partial

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_control = partial(rows, Unit.CONTROL)
_GFX9, _GFX12 = Feature.GFX9_ENCODING, Feature.GFX12_ENCODING


def _branches() -> Iterator[Opcode]:
    yield from _control("s_endpgm", "<-")
    yield from _control("s_branch s_cbranch_execz s_cbranch_execnz", "<-", Trait.BRANCH)
    yield from _control("s_cbranch_scc0 s_cbranch_scc1", "<-", Trait.BRANCH | Trait.READS_SCC)
    yield from _control("s_cbranch_vccz s_cbranch_vccnz", "<- vcc", Trait.BRANCH)
    # A jump beyond a branch's reach adds to the program counter.
    yield from rows(Unit.SALU, "s_getpc_b64", "b64 <-")
    yield from rows(Unit.SALU, "s_setpc_b64", "<- r:b64", Trait.BRANCH)


def _waits() -> Iterator[Opcode]:
    yield from _control("s_nop s_setprio", "<- k:b16")
    yield from _control("s_waitcnt", "<-", needs=_GFX9)
    yield from _control("s_wait_loadcnt s_wait_storecnt s_wait_kmcnt s_wait_dscnt", "<- k:b16", needs=_GFX12)
    yield from _control("s_wait_loadcnt_dscnt s_wait_storecnt_dscnt", "<- k:b16", needs=_GFX12)
    yield from _control("s_wait_alu s_delay_alu", "<-", needs=Feature.ALU_WAITS)


def _barriers() -> Iterator[Opcode]:
    # `barrier` is what selection emits, with the modifiers `lds` and `global_memory` for what it orders.
    # It is no machine code: it becomes waits, and the target's instructions below.
    yield from _control("barrier", "<-", Trait.SYNCHRONISES)
    yield from _control("s_barrier", "<-", Trait.SYNCHRONISES, needs=_GFX9)
    yield from _control("s_barrier_signal s_barrier_wait", "<- k:b16", Trait.SYNCHRONISES, needs=_GFX12)
    yield from _control("global_inv", "<-", Trait.SYNCHRONISES, needs=_GFX12)


ROWS = (*_branches(), *_waits(), *_barriers())
