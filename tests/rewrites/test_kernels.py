"""Whole kernels keep their signature and their results through the passes."""

import numpy as np
import pytest
from support.kernels import KERNEL_FILES, launches
from support.passes import operators, run_passes

from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.graph.lift import lift_kernel


@pytest.mark.parametrize("path", KERNEL_FILES[::4], ids=lambda path: path.stem)
@pytest.mark.parametrize(
    "pipeline",
    [
        "rr-lower-prng,rr-fast-arithmetic,canonicalize,cse,rr-replace-kernel-args",
        "rr-launch-time-sub-expressions{threshold=2},rr-restore-command-arguments,dce,rr-fast-arithmetic",
    ],
    ids=["lowered", "hoisted twice"],
)
def test_the_buffers_are_the_same(path, pipeline):
    before, (launch, *_) = launches(path)
    module = run_passes(path.read_text(), pipeline)
    kernel, after = module.body.block.first_op, Runner(module, "gfx942")
    assert list(lift_kernel(kernel).kernel.signature.items()) == list(before.kernel.signature.items())
    assert not any(name.startswith(("command_arg", "magic")) for name in operators(kernel.body))
    expected, found = (runner.arrays(launch, runner.evaluate(launch)) for runner in (before, after))
    for name, buffer in expected.items():
        if buffer.dtype.kind in "iu" or "rrexpr.exp " not in path.read_text():
            assert found[name].tobytes() == buffer.tobytes()
        else:
            np.testing.assert_allclose(found[name].astype(float), buffer.astype(float), rtol=1e-2, atol=1e-4)
