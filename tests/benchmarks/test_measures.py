"""The two cycle models, on paths short enough to count."""

import numpy as np
import pytest
from support.tools import require
from support.waves import code_object, launch

from benchmarks.measures import finishing_time, issue_cycles, valu_cycles, vector_registers
from benchmarks.tables import replace_sections, table
from rocroller_dialect.checks.simulator import read_assembly
from rocroller_dialect.core.errors import Error

LOADS = "v_mov_b32 v0, 0 / global_load_dword v1, v0, s[4:5] / global_load_dword v2, v0, s[4:5]"


@pytest.mark.parametrize(
    ("target", "code", "cycles", "time"),
    [
        ("gfx942", "s_nop 3 / v_rcp_f32 v1, v0 / s_branch end / v_exp_f32 v1, v0 / end:", 4 + 4 + 1 + 1, 10),
        ("gfx1201", "s_delay_alu instid0(VALU_DEP_1) / s_clause 1 / v_mul_lo_u32 v1, v0, v0", 4 + 1, 5),
        # The first global load issues at 7, and only it is awaited. Then come the wait and s_endpgm.
        ("gfx942", f"s_load_dwordx2 s[4:5], s[0:1], 0 / s_waitcnt 0 / {LOADS} / s_waitcnt vmcnt(1)", 7, 7 + 80 + 2),
        ("gfx1201", f"s_load_b64 s[4:5], s[0:1], 0 / s_wait_kmcnt 0 / {LOADS} / s_wait_loadcnt 0", 7, 23 + 320 + 2),
    ],
)
def test_cycles(target, code, cycles, time):
    require("llvm-mca")
    (path,) = launch(code_object(target, code), np.zeros(4, np.uint8)).paths
    valu = valu_cycles((step.text for step in path), target)
    assert (issue_cycles(path, valu), finishing_time(path, valu, target)) == (cycles, time)


def test_vector_registers():
    code = "v_mov_b64 v[4:5], s[8:9] ; not v9 / v_accvgpr_read_b32 v1, a2"
    assert vector_registers(read_assembly(code_object("gfx942", code))) == 6 + 3


def test_only_the_named_section_of_a_page_changes():
    page = "<!-- a -->\nold\n<!-- end -->\nprose\n<!-- b -->\nkept\n<!-- end -->\n"
    new = replace_sections(page, {"a": table(["k", "n"], [["\\1", "1234"]])})
    assert new == page.replace("old\n", "\n| k   |    n |\n| --- | ---: |\n| \\1  | 1234 |\n\n")
    with pytest.raises(Error, match="no section"):
        replace_sections(page, {"c": ""})
