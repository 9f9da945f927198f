"""The report's numbers, checked against the assembly that they speak of."""

import re

import pytest

import rocroller_dialect as rr

KERNEL = """
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %stride = rrexpr.command_arg "stride" : ui64
  %n = rrexpr.command_arg "n" : ui32
  %item = rrexpr.workitem_id x : ui32
  %wide = rrexpr.convert %item : ui32 to ui64
  %i = rrexpr.mul %wide, %stride : ui64
  %square = rrexpr.mul %n, %n : ui32
  %x = rrexpr.xor %item, %square : ui32
  rrexpr.store %x, %p[%i] : !rrexpr.ptr<ui32>, ui64
}
"""


def cycles(source):
    """On gfx942, every integer instruction takes one."""
    code = rr.compile(source, "gfx942").assembly
    return len(re.findall(r"^\t(s|v|global)_", code, re.MULTILINE)) + sum(map(int, re.findall(r"s_nop (\d+)", code)))


def test_the_figures_are_the_assemblys():
    report = rr.explain(KERNEL, "gfx942")
    assert f"@k on gfx942: {cycles(KERNEL)} modelled cycles" in report
    assert sum(map(int, re.findall(r"^ +(\d+)  [a-z ]+$", report, re.MULTILINE | re.IGNORECASE))) == cycles(KERNEL)
    vgprs = re.search(r"next_free_vgpr (\d+)", rr.compile(KERNEL, "gfx942").assembly)[1]
    assert f"registers: {vgprs} VGPRs" in report
    assert "= n * n" in report
    assert "<input>:10  %x = rrexpr.xor" in report


def test_a_hint_saves_what_it_says():
    saved = re.search(r"a range such as \[1, 65536\] on 'stride' would save (\d+)", rr.explain(KERNEL, "gfx942"))[1]
    assert cycles(KERNEL) - cycles(KERNEL.replace('"stride"', '"stride" in [1, 65536]')) == int(saved)


def test_the_module_is_left_unchanged():
    module = rr.parse(KERNEL)
    before = str(module)
    assert "hoisting would save" in rr.explain(module, "gfx1201", hoist=False)
    assert str(module) == before


def test_a_module_with_no_kernel_is_refused():
    with pytest.raises(rr.Error, match=r"no rrexpr\.kernel"):
        rr.explain("", "gfx942")
