"""The assembler's conveniences must mean here what they mean to `llvm-mc`."""

import random
import re

import numpy as np
import pytest
from support.tools import require
from support.waves import code_object, launch

from rocroller_dialect.checks.simulator import read_assembly
from rocroller_dialect.checks.simulator.expressions import parse_integer
from rocroller_dialect.checks.simulator.syntax import parse_instruction
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.toolchain import run_tool

HAND_WRITTEN = r"""/* Two
   lines; s_endpgm */
.set vgprTmp, 4
.equ sgprBase, 2 * vgprTmp
minus = -3
.macro PAIR first:req, value=7, extra:vararg
  .if \value > 10
    v_add_u32 v[\first], \value, v0 \extra
  .elseif \value == minus
    v_mov_b32 v[\first], \value
  .else
    v_mov_b32 v\()1, \value  // the default
  .endif
.endm
  s_load_dwordx2 s[sgprBase:sgprBase+1], /* kernarg */ s[0:1], 0
  PAIR vgprTmp+1
  PAIR vgprTmp + 2, 11, clamp
  PAIR value=minus, first=9
.rept 2
  v_lshlrev_b32 v[vgprTmp], 1 << 1, v0
  .set vgprTmp, vgprTmp + 1
.endr
.ifndef vgprTmp
  s_endpgm
.endif
  v_accvgpr_write_b32 acc[vgprTmp - 6], minus * 2
  s_waitcnt lgkmcnt(0) & vmcnt(vgprTmp)
  global_store_dword v[vgprTmp-1], v[ 9 ], s[sgprBase:sgprBase+1] offset:(vgprTmp-5)*4
"""


def assembled(text):
    require("llvm-mc")
    return run_tool("llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", stdin=text.encode()).decode()


def statements(text):
    parsed = (parse_instruction(line.text)[0] for line in read_assembly(text).code if not line.text.startswith("."))
    return [
        (re.sub("_e(32|64)$", "", s.mnemonic), s.operands, {k: v and parse_integer(v) for k, v in s.modifiers.items()})
        for s in parsed
    ]


def test_symbols_macros_and_comments():
    text = code_object("gfx942", HAND_WRITTEN, next_free_vgpr=136)
    assert statements(text) == statements(assembled(text))
    result = np.zeros(65, np.int32)
    launch(text, result)
    assert result.tolist() == [0, *[-3] * 64]


def test_arithmetic_has_the_precedence_of_the_assembler():
    rng, operators = (
        random.Random(0),
        ["+", "-", "*", "/", "%", "<<", ">>", "|", "&", "^", "==", "!=", "<", "<=", ">", ">=", "&&", "||"],
    )

    def term():
        return rng.choice(["", "", "-", "~", "!"]) + str(rng.randint(1, 9))

    def chain():
        symbols = rng.choices(operators, k=4)
        return term() + "".join(f" {s} {rng.randint(1, 9) if s in ('/', '%', '<<', '>>') else term()}" for s in symbols)

    texts = [f"({chain()}) + {chain()}" for _ in range(300)]
    values = re.findall(r"\.quad\s+(\S+)", assembled("".join(f".quad {text}\n" for text in texts)))
    assert [parse_integer(text) for text in texts] == list(map(int, values))


def test_local_labels_and_a_far_jump():
    code = """s_load_dwordx2 s[8:9], s[0:1], 0 / s_mov_b32 s4, 0 / s_branch 1f
        1: s_add_u32 s4, s4, 1 / s_cmp_lt_u32 s4, 3 / s_cbranch_scc1 1b
        s_getpc_b64 s[6:7] / 2: s_add_u32 s6, s6, 1f-2b / s_addc_u32 s7, s7, 0 / s_setpc_b64 s[6:7]
        s_mov_b32 s4, 100
        1: v_mov_b32 v1, s4 / v_mov_b32 v0, 0 / s_waitcnt 0 / global_store_dword v0, v1, s[8:9]"""
    result = np.zeros(1, np.uint32)
    launch(code_object("gfx942", code), result)
    assert result[0] == 3


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("/* open", 3, "no end"),
        (".macro M", 3, "has no .endm"),
        (".macro M / M / .endm / M", 6, "nest"),
        (".macro M a:req / .endm / M", 5, "needs a value for 'a'"),
        (".macro M / v_mov_b32 v[nobody], 0 / .endm / M", 6, "expected an integer, not 'nobody'"),
        (".rept 1 << 60 / s_nop 0 / .endr", 3, "expand to"),
        ("v_mov_b32 v[1-2], 0", 3, "no register"),
        ("v_mov_b32 v0, 1/0", 3, "divides by zero"),
    ],
)
def test_mistakes(code, line, message):
    with pytest.raises(Error, match=message) as caught:
        read_assembly(code_object("gfx942", code))
    assert caught.value.place.line == line
