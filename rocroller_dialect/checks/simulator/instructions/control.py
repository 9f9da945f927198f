"""Branches, waits, barriers, the care of caches, and hints."""

from collections.abc import Callable
from functools import partial

from ....core.errors import Error
from ..counters import Traffic
from ..decoder import KINDS, Decoder, Execute, Unit
from ..fault import Fault
from ..program import address_of, index_at
from ..registers import EXEC, VCC
from ..syntax import Operand
from ..wave import Wave
from .ports import cache_scope

_COUNTERS: dict[str, dict[str, tuple[int, ...]]] = {
    "s_waitcnt": {"vmcnt": (0, 1, 2, 3, 14, 15), "expcnt": (4, 5, 6), "lgkmcnt": (8, 9, 10, 11)},
    "s_wait_loadcnt": {"loadcnt": (0, 1, 2, 3, 4, 5)},
    "s_wait_storecnt": {"storecnt": (0, 1, 2, 3, 4, 5)},
    "s_wait_dscnt": {"dscnt": (0, 1, 2, 3, 4, 5)},
    "s_wait_kmcnt": {"kmcnt": (0, 1, 2, 3, 4)},
    "s_wait_loadcnt_dscnt": {"dscnt": (0, 1, 2, 3, 4, 5), "loadcnt": (8, 9, 10, 11, 12, 13)},
    "s_wait_storecnt_dscnt": {"dscnt": (0, 1, 2, 3, 4, 5), "storecnt": (8, 9, 10, 11, 12, 13)},
    "s_wait_alu": {
        "depctr_sa_sdst": (0,),
        "depctr_va_vcc": (1,),
        "depctr_vm_vsrc": (2, 3, 4),
        "depctr_hold_cnt": (7,),
        "depctr_va_ssrc": (8,),
        "depctr_va_sdst": (9, 10, 11),
        "depctr_va_vdst": (12, 13, 14, 15),
    },
}
"""The bits of each wait's immediate that hold each counter, lowest first. All ones awaits nothing."""


def _immediate(decoder: Decoder) -> int:
    (operand,) = decoder.expect(1)
    if not isinstance(operand.constant, int):
        raise Error(f"{decoder.name} takes an integer")
    return operand.constant


def _no_effect(decoder: Decoder) -> Execute:
    decoder.instruction.unit = Unit.VALU if decoder.name == "v_nop" else Unit.SALU
    return lambda wave: None


def _wait(decoder: Decoder) -> Execute:
    awaits = {}
    for counter, bits in _COUNTERS[decoder.name].items():
        all_ones = (1 << len(bits)) - 1
        if decoder.operands:
            count = sum((_immediate(decoder) >> bit & 1) << index for index, bit in enumerate(bits))
        else:
            count = decoder.number(counter, all_ones)
        if 0 <= count < all_ones:
            awaits[counter] = count
    decoder.instruction.awaits = awaits
    if decoder.name == "s_wait_alu":
        return _no_effect(decoder)
    decoder.instruction.unit = Unit.SALU
    return lambda wave: wave.counters.wait(awaits, wave.signals + 1)


def _nop(decoder: Decoder) -> Execute:
    decoder.instruction.wait_states = _immediate(decoder) % 16 + 1
    return _no_effect(decoder)


def _message(decoder: Decoder) -> Execute:
    if decoder.statement.free_text != "sendmsg(MSG_DEALLOC_VGPRS)":
        raise Error("the only message that the simulator knows is MSG_DEALLOC_VGPRS")
    return _no_effect(decoder)


def _end(wave: Wave) -> bool:
    if wave.signals > wave.group.barriers:
        raise Fault("the wave ends between a barrier's signal and its wait")
    wave.counters.drain(wave.signals + 1)
    wave.has_ended = True
    return True


def _signal(wave: Wave) -> None:
    if wave.signals > wave.group.barriers:
        raise Fault("the wave signals a barrier twice, with no wait between")
    wave.signals += 1


def _await_barrier(wave: Wave) -> bool:
    if wave.signals == wave.group.barriers:
        raise Fault("the wave waits at a barrier that it has not signalled")
    return True


def _whole_barrier(wave: Wave) -> bool:
    _signal(wave)
    return True


def _scalar(execute: Execute, decoder: Decoder) -> Execute:
    decoder.instruction.unit = Unit.SALU
    return execute


def _half_barrier(execute: Execute, decoder: Decoder) -> Execute:
    if _immediate(decoder) % 2**16 != 0xFFFF:
        raise Error("the only barrier that the simulator knows is the workgroup's, -1")
    return _scalar(execute, decoder)


def _gfx9_cache_control(decoder: Decoder) -> Execute:
    """The waves of a workgroup share their cache, and workgroups run one after another, so this changes nothing."""
    cache_scope(decoder)
    return _no_effect(decoder)


def _gfx12_cache_control(traffic: Traffic, decoder: Decoder) -> Execute:
    decoder.instruction.unit, decoder.instruction.traffic = Unit.VECTOR_MEMORY, traffic
    invalidates = cache_scope(decoder) > 0 and decoder.name != "global_wb"

    def execute(wave: Wave) -> None:
        if invalidates:
            wave.barriers_at_invalidation = wave.group.barriers

    return execute


def _get_pc(decoder: Decoder) -> Execute:
    write = decoder.scalar_writer(decoder.expect(1)[0], 2)
    return _scalar(lambda wave: write(wave, address_of(wave.next)), decoder)


def _set_pc(decoder: Decoder) -> Execute:
    read = decoder.scalar_reader(decoder.expect(1)[0], KINDS["u64"])

    def execute(wave: Wave) -> None:
        index = index_at(read(wave))
        if index is None:
            raise Fault("the jump lands on no instruction: add a difference of labels to what s_getpc_b64 gives")
        wave.next = index

    return _scalar(execute, decoder)


def _jump(decoder: Decoder) -> Execute:
    decoder.instruction.label = decoder.statement.free_text.strip('"')
    return _scalar(lambda wave: True, decoder)


def _branch_on_scc(wanted: int, decoder: Decoder) -> Execute:
    _jump(decoder)
    return lambda wave: wave.scc == wanted


def _branch_on_mask(register: int, if_zero: bool, decoder: Decoder) -> Execute:
    _jump(decoder)
    read = decoder.scalar_reader(Operand(register, decoder.lanes // 32), KINDS[f"u{decoder.lanes}"])
    return lambda wave: (read(wave) == 0) == if_zero


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    **dict.fromkeys(_COUNTERS, _wait),
    **dict.fromkeys(("v_nop", "s_delay_alu", "s_clause", "s_setprio", "s_sleep"), _no_effect),
    "s_nop": _nop,
    "s_sendmsg": _message,
    "s_endpgm": partial(_scalar, _end),
    "s_barrier": partial(_scalar, _whole_barrier),
    "s_barrier_signal": partial(_half_barrier, _signal),
    "s_barrier_wait": partial(_half_barrier, _await_barrier),
    **dict.fromkeys(("buffer_wbl2", "buffer_inv", "buffer_invl2", "buffer_wbinvl1_vol"), _gfx9_cache_control),
    "global_inv": partial(_gfx12_cache_control, Traffic.VECTOR),
    "global_wb": partial(_gfx12_cache_control, Traffic.STORES),
    "s_getpc_b64": _get_pc,
    "s_setpc_b64": _set_pc,
    "s_branch": _jump,
    "s_cbranch_scc0": partial(_branch_on_scc, 0),
    "s_cbranch_scc1": partial(_branch_on_scc, 1),
    "s_cbranch_vccz": partial(_branch_on_mask, VCC, True),
    "s_cbranch_vccnz": partial(_branch_on_mask, VCC, False),
    "s_cbranch_execz": partial(_branch_on_mask, EXEC, True),
    "s_cbranch_execnz": partial(_branch_on_mask, EXEC, False),
}
