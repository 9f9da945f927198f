"""Branches, waits and hints."""

from collections.abc import Callable
from functools import partial

from ....core.errors import Error
from ..decoder import KINDS, Decoder, Execute, Unit
from ..registers import EXEC, VCC
from ..syntax import Operand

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
    return _no_effect(decoder)


def _nop(decoder: Decoder) -> Execute:
    decoder.instruction.wait_states = _immediate(decoder) % 16 + 1
    return _no_effect(decoder)


def _message(decoder: Decoder) -> Execute:
    if decoder.statement.free_text != "sendmsg(MSG_DEALLOC_VGPRS)":
        raise Error("the only message that the simulator knows is MSG_DEALLOC_VGPRS")
    return _no_effect(decoder)


def _end(decoder: Decoder) -> Execute:
    decoder.instruction.unit = Unit.SALU
    return lambda wave: True


def _jump(decoder: Decoder) -> Execute:
    decoder.instruction.label = decoder.statement.free_text.strip('"')
    return _end(decoder)


def _branch_on_scc(wanted: int, decoder: Decoder) -> Execute:
    _jump(decoder)
    return lambda wave: wave.scc == wanted


def _branch_on_mask(register: int, if_zero: bool, decoder: Decoder) -> Execute:
    _jump(decoder)
    read = decoder.scalar_reader(Operand(register, decoder.lanes // 32), KINDS[f"u{decoder.lanes}"])
    return lambda wave: (read(wave) == 0) == if_zero


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    **dict.fromkeys(_COUNTERS, _wait),
    **dict.fromkeys(("v_nop", "s_delay_alu", "s_clause", "s_setprio"), _no_effect),
    "s_nop": _nop,
    "s_sendmsg": _message,
    "s_endpgm": _end,
    "s_branch": _jump,
    "s_cbranch_scc0": partial(_branch_on_scc, 0),
    "s_cbranch_scc1": partial(_branch_on_scc, 1),
    "s_cbranch_vccz": partial(_branch_on_mask, VCC, True),
    "s_cbranch_vccnz": partial(_branch_on_mask, VCC, False),
    "s_cbranch_execz": partial(_branch_on_mask, EXEC, True),
    "s_cbranch_execnz": partial(_branch_on_mask, EXEC, False),
}
