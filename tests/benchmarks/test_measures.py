"""The three measures, on paths short enough to count."""

import numpy as np
import pytest
from support.waves import code_object

from benchmarks.measures import measure_launch, rate_of, vector_registers
from benchmarks.tables import replace_sections, table
from rocroller_dialect.amdgpu.isa.opcodes import OPCODES, Trait, Unit
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.replay import Station, Work, lds_clocks, replay
from rocroller_dialect.core.targets import TARGETS

LOADS = "v_mov_b32 v0, 0 / global_load_dword v1, v0, s[4:5] / global_load_dword v2, v0, s[4:5]"


def measured(target, code, waves=1):
    program, memory = read_assembly(code_object(target, code)), Memory()
    kernarg = memory.add("p", np.zeros(4, np.uint8)).to_bytes(8, "little")
    size = waves * TARGETS[target].wave_size, 1, 1
    return measure_launch(
        program, "k", size, simulate(program, "k", [1], kernarg, memory, size, keep_traces=True).traces
    )


@pytest.mark.parametrize(
    ("target", "code", "cycles", "time"),
    [
        # A taken branch holds its wave for 32 clocks.
        (
            "gfx942",
            "s_nop 3 / v_rcp_f32 v1, v0 / s_branch end / v_exp_f32 v1, v0 / end:",
            4 + 4 + 1 + 1,
            16 + 16 + 32 + 4,
        ),
        ("gfx1201", "s_delay_alu instid0(VALU_DEP_1) / s_clause 1 / v_mul_lo_u32 v1, v0, v0", 4 + 1, 5),
        # The first global load issues at 28 and has the pipe for 4. Only it is awaited, and then the wave ends.
        ("gfx942", f"s_load_dwordx2 s[4:5], s[0:1], 0 / s_waitcnt 0 / {LOADS} / s_waitcnt vmcnt(1)", 7, 32 + 320 + 8),
        ("gfx1201", f"s_load_b64 s[4:5], s[0:1], 0 / s_wait_kmcnt 0 / {LOADS} / s_wait_loadcnt 0", 7, 28 + 320 + 2),
    ],
)
def test_one_wave(target, code, cycles, time):
    assert measured(target, code)[:2] == (cycles, time)


def test_waves_share_the_four_simds():
    code = " / ".join(f"v_rcp_f32 v{n}, v0" for n in range(1, 9))
    one, four, eight = (measured("gfx942", code, waves) for waves in (1, 4, 8))
    assert (one.time, four.time, eight.time) == (8 * 16 + 4, 8 * 16 + 4, 16 * 16 + 4)
    assert (four.cycles, four.loaded) == (4 * one.cycles, 8 * 16)


def test_a_barrier_holds_a_wave_for_the_slowest():
    short, long, barrier = (
        Work(Station.NONE, 10),
        Work(Station.NONE, 100),
        Work(Station.NONE, 1, signals=True, meets=True),
    )
    assert replay([[short, barrier, long], [long, barrier, short]]).clocks == 201
    assert replay([[short, long], [long, short]]).clocks == 110


@pytest.mark.parametrize(
    ("stride", "size", "clocks"), [(4, 4, 2), (0, 4, 2), (8, 4, 4), (128, 4, 64), (132, 4, 2), (16, 16, 8), (2, 4, 64)]
)
def test_bank_conflicts(stride, size, clocks):
    assert lds_clocks({lane: lane * stride for lane in range(64)}, size, banks=32) == clocks


def test_the_rates_are_those_of_the_compilers_rows():
    rows = [row for row in OPCODES.values() if row.unit is Unit.VALU and not row.has(Trait.MATRIX)]
    spelt = {row.spelling(target): row.rate for row in rows for target in TARGETS.values()}
    assert {name: rate_of(name) for name in spelt} == spelt


def test_vector_registers():
    code = "v_mov_b64 v[4:5], s[8:9] ; not v9 / v_accvgpr_read_b32 v1, a2"
    assert vector_registers(read_assembly(code_object("gfx942", code))) == 6 + 3


def test_only_the_named_section_of_a_page_changes():
    page = "<!-- a -->\nold\n<!-- end -->\nprose\n<!-- b -->\nkept\n<!-- end -->\n"
    new = replace_sections(page, {"a": table(["k", "n"], [["\\1", "1234"]])})
    assert new == page.replace("old\n", "\n| k   |    n |\n| --- | ---: |\n| \\1  | 1234 |\n\n")
    with pytest.raises(Error, match="no section"):
        replace_sections(page, {"c": ""})
