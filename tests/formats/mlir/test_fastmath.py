"""`fastmath` flags change a result only as far as they allow, in MLIR and in the builder alike."""

import numpy as np
import pytest
from support.passes import run_passes

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

X, Y = np.random.default_rng(0).uniform(1, 2, (2, 64)).astype(np.float32)
ROUNDED_TWICE, ROUNDED_ONCE = X * Y - X, (X.astype(float) * Y - X).astype(np.float32)


def converted(body):
    return run_passes(
        f"""gpu.module @m {{ gpu.func @k(%xs: memref<64xf32>, %ys: memref<64xf32>, %s: f32) kernel
            attributes {{known_block_size = array<i32: 64, 1, 1>}} {{
          %i = gpu.thread_id x
          %x = memref.load %xs[%i] : memref<64xf32>
          %y = memref.load %ys[%i] : memref<64xf32>
          {body}
          memref.store %r, %xs[%i] : memref<64xf32>
          gpu.return }} }}""",
        "convert-gpu-to-rrexpr",
    )


def result(module):
    return rr.run(module, {"xs": X, "ys": Y, "s": 3}, target="gfx942", workgroups=1).buffers["xs"]


@pytest.mark.parametrize(
    ("product", "difference", "expected"),
    [("contract", "fast", ROUNDED_ONCE), ("none", "contract", ROUNDED_TWICE), ("contract", "nnan", ROUNDED_TWICE)],
)
def test_both_operations_must_allow_contraction(product, difference, expected):
    body = f"%p = arith.mulf %x, %y fastmath<{product}> : f32\n%r = arith.subf %p, %x fastmath<{difference}> : f32"
    assert (ROUNDED_ONCE != ROUNDED_TWICE).any()
    assert (result(converted(body)) == expected).all()


def test_a_quotient_by_what_the_host_knows_is_a_product():
    assert (result(converted("%r = arith.divf %x, %s fastmath<arcp> : f32")) == X * np.float32(1 / 3)).all()
    assert (result(converted("%r = arith.divf %x, %s : f32")) == X / 3).all()


@pytest.mark.parametrize(
    ("operation", "flags", "operator"),
    [
        ("divf", "arcp,afn", "rcp"),
        ("divf", "arcp", "div"),
        ("maximumf", "nnan,nsz", "max"),
        ("maximumf", "nnan", "maximum"),
    ],
)
def test_what_else_the_flags_choose(operation, flags, operator):
    module = converted(f"%r = arith.{operation} %x, %y fastmath<{flags}> : f32")
    assert f"rrexpr.{operator} " in str(module)
    np.testing.assert_allclose(result(module), X / Y if operation == "divf" else np.maximum(X, Y), rtol=1e-6)


@pytest.mark.parametrize(("flags", "expected"), [((), ROUNDED_ONCE), (("arcp",), ROUNDED_TWICE)])
def test_in_the_builder(flags, expected):
    k = rb.Kernel("k", workgroup_size=64)
    xs, ys, i = k.arg("xs", rb.pointer(rb.f32)), k.arg("ys", rb.pointer(rb.f32)), k.workitem_id.x
    k.arg("s", rb.f32)
    with rb.fastmath(*flags):
        xs[i] = xs[i] * ys[i] - xs[i]
    assert (result(k.module()) == expected).all()
    assert "mul_add" not in str(xs[i] * ys[i] + 1)


def test_an_unknown_flag_gets_a_hint():
    with pytest.raises(rr.Error, match=r"no fastmath flag 'contrcat'.*'contract'"), rb.fastmath("contrcat"):
        pass
