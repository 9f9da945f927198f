"""Forms that assemble, but that AMD's guides or reports from GPUs rule out. None is selected."""

import re

import numpy as np
import pytest
from support.kernels import check

import rocroller_dialect as rr
from rocroller_dialect import builder as rb


def pointers(kernel, **elements):
    return [kernel.arg(name, rb.pointer(element), noalias=True) for name, element in elements.items()]


def lines(kernel, target, mnemonic):
    assembly = rr.compile(kernel.module(), target=target).assembly
    found = re.findall(rf"^\s*({mnemonic}.*)", assembly, re.MULTILINE)
    assert found
    return found


@pytest.mark.parametrize("target", ["gfx90a", "gfx950", "gfx1201"])
@pytest.mark.parametrize("count", [1, 2])
def test_a_product_is_rounded_to_f32_before_f16(target, count):
    x, y = np.random.default_rng(0).uniform(1, 2, (2, 2_000_000)).astype(np.float32)
    twice, once = (x * y).astype(np.float16), (x.astype(np.float64) * y).astype(np.float16)
    telling = np.resize(np.flatnonzero(twice != once), 64 * count)
    k = rb.Kernel("k", workgroup_size=64)
    single, half = (t if count == 1 else rb.vector(count, t) for t in (rb.f32, rb.f16))
    (a, b, out), i = pointers(k, a=single, b=single, out=half), k.workitem_id.x
    out[i] = (a[i] * b[i]).convert(half)
    found = check(k.module(), target, a=x[telling], b=y[telling], out=np.zeros(64 * count, np.float16))
    assert np.array_equal(found["out"].ravel(), twice[telling])
    for line in lines(k, target, "v_(?:fma_mix[lh]|cvt)"):
        assert "mix" not in line or "neg(0), 0," in line


def test_gfx942_widens_the_low_byte_by_sdwa():
    k = rb.Kernel("k", workgroup_size=64)
    (codes, out), i = pointers(k, codes=rb.fp8("gfx942"), out=rb.f32), k.workitem_id.x
    out[i] = codes[i].convert(rb.f32)
    assert all("src0_sel:BYTE_0" in line for line in lines(k, "gfx942", "v_cvt_f32_fp8"))
    check(k.module(), "gfx942", codes="random:64", out="zeros:64")


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 0), (1, 1)])
def test_gfx950_packs_singles_with_no_op_sel(order):
    k = rb.Kernel("k", workgroup_size=64)
    pair = rb.vector(2, rb.f32)
    (p, s), i = pointers(k, p=pair, s=pair), k.workitem_id.x
    _, second = k.arg("first", rb.f32), k.arg("second", rb.f32)
    factors = rb.concatenate([s[i][index] for index in order], pair)
    p[i] = rb.mul_add(p[i], factors, p[i + 64]) * second * p[i]
    assert not any("op_sel:" in line for line in lines(k, "gfx950", r"v_pk_\w+_f32"))
    check(k.module(), "gfx950", p="random:128", s="random:64", first=2.0, second=3.0)


def test_gfx950_narrows_from_vgprs_alone():
    k = rb.Kernel("k", workgroup_size=64)
    fp8, nibbles = rb.fp8("gfx950"), rb.vector(2, rb.f4E2M1FN)
    (x, rounded, uniform, small), i = pointers(k, x=rb.f32, rounded=fp8, uniform=fp8, small=nibbles), k.workitem_id.x
    rounded[i] = rb.sr_convert(x[i], k.arg("seed", rb.ui32), fp8)
    uniform[i] = x[0].convert(fp8)
    small[i] = rb.concatenate([x[i].convert(rb.f4E2M1FN)] * 2, nibbles)
    for line in lines(k, "gfx950", r"v_cvt_\w*(?:fp8|fp4)_f32"):
        assert all(re.match(r"-?\|?v", operand) for operand in line.split(" ", 1)[1].split(", "))
    check(k.module(), "gfx950", x="random:64", seed=7, rounded="zeros:64", uniform="zeros:64", small="zeros:64")
