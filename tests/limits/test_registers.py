"""The optimiser does not keep so many values live that a kernel which fits is refused, or loses its occupancy."""

import re

import pytest

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

SIZE = 1024
"""So large a workgroup leaves each lane 128 VGPRs."""


def kernel(t, **promises):
    k = rb.Kernel("k", workgroup_size=SIZE)
    k.workgroups(1)
    a, out = (k.arg(name, rb.pointer(t), **promises) for name in ("a", "out"))
    return k, a, out, k.arg("n", rb.ui32), k.workitem_id.x


def vgprs(k, rows):
    """Also checks the code against the evaluator."""
    compiled = rr.compile(k.module(), "gfx942")
    assert not rr.run(compiled, {"a": "random:4096", "out": f"random:{rows * SIZE}", "n": 2}).unchecked
    return int(re.search(r"next_free_vgpr (\d+)", compiled.assembly)[1])


def test_what_both_versions_need_after_their_loops_is_computed_there():
    k, a, out, n, item = kernel(rb.f32)
    for i in k.range(n):
        out[item] += a[i]
    total = out[item]
    for row in range(40):
        out[item + row * SIZE] = total * (item + row).convert(rb.f32)
    assert vgprs(k, 40) < 20


def test_invariants_that_do_not_fit_stay_in_their_loop():
    k, a, out, n, item = kernel(rb.f32, noalias=True)
    x, factor = k.var(0.0), a[item]
    for _ in k.range(n):
        for step in range(130):
            x.set(x * 0.5 + factor * (step + 1.5))
    out[item] = x
    assert vgprs(k, 1) < 64


@pytest.mark.parametrize("could", ["prefetch", "keep places in registers"])
def test_a_loop_that_is_nearly_full_takes_no_more(could):
    k, a, out, n, item = kernel(rb.ui32, noalias=True)
    sums, tile = k.var([0] * 116, rb.ui32), k.lds(rb.ui32, SIZE)
    for trip in k.range(n):
        value = k.var(item)
        if could == "prefetch":
            for j in range(8):
                value.set(value * 3 + a[trip * SIZE + item + j * 100])
            tile[item] = value
            k.barrier()
            value.set(tile[SIZE - 1 - item])
            k.barrier()
        else:
            for i in k.range(n):
                for j in range(16):
                    out[item + j * SIZE] = out[item + j * SIZE] * 3 + a[i]
        for j in range(len(sums)):
            sums[j] ^= sums[j - 1] + value
    out[item + 16 * SIZE] = sum(sums)
    assert vgprs(k, 17) <= 128
