"""The MXFP4 quantiser, against the OCP's recipe in NumPy."""

import runpy

import ml_dtypes
import numpy as np
import pytest
from support.kernels import ROOT, check


@pytest.mark.parametrize("target", ["gfx950", "gfx1201"])
def test_quantise(target):
    rng = np.random.default_rng(0)
    src = (rng.normal(size=(70, 32)) * 2.0 ** rng.integers(-130, 120, (70, 1))).astype(ml_dtypes.bfloat16)
    kernel = runpy.run_path(str(ROOT / "examples/quantise.py"))["quantise"]()
    got = check(kernel.module(), target, blocks=70, src=src, codes="zeros:70", scales="zeros:70")
    exact = src.astype(np.float64)
    scales = 2.0 ** np.maximum(np.floor(np.log2(abs(exact).max(axis=1))) - 2, -127)
    np.testing.assert_array_equal(got["scales"].astype(np.float64), scales)
    codes = (exact / scales[:, None]).astype(ml_dtypes.float4_e2m1fn)
    np.testing.assert_array_equal(got["codes"].astype(np.float64).reshape(70, 32), codes.astype(np.float64))
