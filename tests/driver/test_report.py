"""The report's numbers, checked against the assembly that they speak of."""

import re

import pytest

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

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


def transpose(padding):
    k = rb.Kernel("k", workgroup_size=(32, 8))
    p, tile = k.arg("p", rb.pointer(rb.f32)), k.lds(rb.f32, (128, 32 + padding))
    x, y = k.workitem_id.x, k.workitem_id.y
    for trip in k.range(k.arg("n", rb.ui32, range=(1, 1000))):
        tile[x, y] = p[trip * 256 + y * 32 + x]
        k.barrier()
        p[trip * 256 + y * 32 + x] = tile[y, p[x].convert(rb.ui32) % 32]
        k.barrier()
    return k.module()


def test_bank_conflicts_are_found_by_source_line():
    """A column of 32 words lies in one bank, until the rows are padded."""
    plain, padded = (rr.explain(transpose(padding), "gfx942") for padding in (0, 1))
    assert re.search(r"^ +32  \S+test_report.py:\d+  tile\[x, y\] =", plain, re.MULTILINE)
    assert re.search(r"^ +\?  \S+  p\[trip", plain, re.MULTILINE)
    assert "tile[x, y] =" not in padded.partition("bank conflicts")[2].partition("kernel arguments")[0]
    assert "LDS: 16384 bytes, which allow 4 of 8" in plain and "held down to 4 waves a SIMD by LDS" in plain


@pytest.mark.parametrize(
    ("step", "bound"),
    [
        (lambda p, x: p[x.convert(rb.ui32)], "latency"),
        (lambda p, x: sum(rb.exp2(x * n) for n in range(2, 18)), "throughput: the vector ALU"),
    ],
)
def test_what_bounds_a_loop(step, bound):
    k = rb.Kernel("k", workgroup_size=256)
    p = k.arg("p", rb.pointer(rb.f32), noalias=True)
    x = k.var(p[k.workitem_id.x])
    with k.while_(lambda: x > 0):
        x.set(step(p, x))
    p[k.workitem_id.x] = x
    [(clocks, found)] = re.findall(r"(\d+)  \S+  with k.while_.*\n.*bound by (.*)", rr.explain(k.module(), "gfx942"))
    # A load takes 320 clocks, and so do 16 exponentials and their products.
    assert found.startswith(bound) and 320 <= int(clocks) < 480


def test_hoisted_arguments_are_named_by_what_they_are():
    k = rb.Kernel("k", workgroup_size=64)
    p, rows, cols = k.arg("p", rb.pointer(rb.ui32)), k.arg("rows", rb.ui32), k.arg("cols", rb.ui32, range=(2, 4096))
    i = k.workitem_id.x
    p[i] = (i // cols) ^ (rows * cols) ^ (i * (rows - 1).named("last"))
    names = re.findall(r"- .name: (\w+)  # ", rr.compile(k.module(), "gfx942").assembly)
    assert sorted(names) == ["cols_magic", "last", "rows_times_cols"]
