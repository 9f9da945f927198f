"""Scaled conversions in the simulator, against ml_dtypes."""

import ml_dtypes
import numpy as np
import pytest
from support.kernels import check

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

NARROW = ["f8E4M3FN", "f8E5M2", "f8E4M3FNUZ", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN"]
WIDE = {"f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
BLOCK, SCALES = 32, 256
CASES = [
    *(("gfx950", narrow, wide) for narrow in NARROW for wide in WIDE if narrow == "f4E2M1FN" or wide == "f32"),
    ("gfx942", "f8E4M3FNUZ", "bf16"),
    ("gfx90a", "f6E3M2FN", "f16"),
    ("gfx1201", "f4E2M1FN", "f32"),
    ("gfx1201", "f8E4M3FN", "f16"),
]


@pytest.mark.parametrize(("target", "narrow", "wide"), CASES)
def test_scaled_conversions_round_once(target, narrow, wide):
    """A block for each scale goes to the narrow type and back."""
    small = getattr(ml_dtypes, f"float{narrow[1]}_{narrow[2:].lower()}")
    k = rb.Kernel("k", workgroup_size=SCALES)
    blocks, i = rb.pointer(rb.vector(BLOCK, getattr(rb, wide))), k.workitem_id.x
    scale = i.convert(rb.ui8).reinterpret(rb.f8E8M0FNU)
    codes = rb.scaled_convert(k.arg("x", blocks)[i], scale, getattr(rb, narrow), saturate=True)
    k.arg("plain", blocks)[i] = codes.convert(getattr(rb, wide))
    k.arg("back", blocks)[i] = rb.scaled_convert(codes, scale, getattr(rb, wide))

    rng, largest = np.random.default_rng(0), float(ml_dtypes.finfo(small).max)
    scales = np.append(2.0 ** np.arange(-127, 128), np.nan)[:, None]
    with np.errstate(all="ignore"):
        # Few bits make many ties.
        x = rng.integers(-40, 40, (SCALES, BLOCK)) * largest / 2.0 ** rng.integers(5, 12, (SCALES, BLOCK)) * scales
        x[:, :4] = [np.inf, -0.0, np.nan, 1]
        x = x.astype(WIDE[wide])
        got = check(k.module(), target, x=x, plain=f"zeros:{SCALES}", back=f"zeros:{SCALES}")
        exact = (x.astype(np.float64) / scales).clip(-largest, largest)
        plain = (exact if narrow[1] == "8" else np.nan_to_num(exact)).astype(small).astype(np.float64)
        for name, wanted in {"plain": plain, "back": (plain * scales).astype(WIDE[wide])}.items():
            np.testing.assert_array_equal(got[name].astype(np.float64).reshape(x.shape), wanted.astype(np.float64))


@pytest.mark.parametrize(("source", "result"), [("f32", "f16"), ("f64", "f8E5M2"), ("f32", "f8E8M0FNU")])
def test_other_types_are_refused(source, result):
    with pytest.raises(rr.Error, match="goes between f16, bf16 or f32 and a signed float"):
        rb.scaled_convert(rb.constant(1, getattr(rb, source)), 2.0, getattr(rb, result))
