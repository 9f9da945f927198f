"""`rrgpu` operations can be built and matched by name, and xDSL's `dce` and `cse` keep what a kernel does."""

import numpy as np
import pytest
from xdsl.pattern_rewriter import PatternRewriteWalker, RewritePattern, op_type_rewrite_pattern
from xdsl.rewriter import InsertPoint, Rewriter

import rocroller_dialect as rr
from benchmarks.whole_cases import FOLDER, WholeKernel
from rocroller_dialect import builder as rb
from rocroller_dialect.amdgpu import dialect as rrgpu
from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.ops.parsing import new_context

SELECTION, *LATER_PASSES = CompilePass("gfx942").passes()[1:]


def apply(module, *passes):
    for each in passes:
        each.apply(new_context(), module)
        module.verify()
    return module


def selected():
    k = rb.Kernel("k", workgroup_size=64)
    p, i = k.arg("p", rb.pointer(rb.ui32)), k.workitem_id.x
    p[i] = p[i] ^ 5
    return apply(k.module(), SELECTION)


def result(module):
    return rr.run(apply(module, *LATER_PASSES), {"p": np.arange(64)}, workgroups=1).buffers["p"]


class XorToDifference(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: rrgpu.v_xor_b32, rewriter):
        value = next(source for source in op.sources if source != 5)
        rewriter.replace(op, rrgpu.v_sub_u32(100, value))


def test_a_pattern_matches_and_builds_instructions_by_name():
    module = selected()
    PatternRewriteWalker(XorToDifference()).rewrite_module(module)
    assert (result(module) == 100 - np.arange(64)).all()


def test_an_unknown_instruction_gets_a_hint():
    with pytest.raises(AttributeError, match="did you mean 'v_xor_b32'"):
        rrgpu.v_xor_b23  # noqa: B018


def test_dce_and_cse_take_out_what_is_needless():
    module = selected()
    [xor] = (op for op in module.walk() if isinstance(op, rrgpu.v_xor_b32))
    twin, unused = rrgpu.v_xor_b32(*xor.sources), rrgpu.v_not_b32(xor)
    both = rrgpu.v_add_u32(xor, twin)
    xor.result.replace_uses_with_if(both.result, lambda use: use.operation not in (both, unused))
    Rewriter.insert_op([twin, unused, both], InsertPoint.after(xor))
    text = str(apply(module, *build_passes("cse,dce")))
    assert (text.count("v_xor_b32"), text.count("v_not_b32")) == (1, 0)
    assert (result(module) == 2 * (np.arange(64) ^ 5)).all()


@pytest.mark.parametrize("name", ["binary_search", "prefix_scan"])
def test_dce_and_cse_may_run_between_any_two_stages(name):
    kernel = WholeKernel(FOLDER / f"{name}.mlir")
    module = apply(kernel.module.clone(), CompilePass("gfx942").passes()[0])
    for each in (SELECTION, *LATER_PASSES):
        apply(module, each, *build_passes("cse,dce"))
    case = list(kernel.cases())[1]
    after = rr.run(module, case.scalars | case.buffers, workgroups=case.workgroups).buffers
    assert kernel.wrong_buffers(case, after) == []
