"""The transformations as xDSL patterns: they edit in place, and run beside other patterns under any walker."""

import pytest
from support.kernels import KERNEL_FILES, evaluated
from xdsl.pattern_rewriter import GreedyRewritePatternApplier, PatternRewriteWalker, RewritePattern

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import UI32
from rocroller_dialect.ops import ConstantOp
from rocroller_dialect.ops.parsing import verify
from rocroller_dialect.rewrites.engine.base import PatternPass, find_pass
from rocroller_dialect.rewrites.passes import PASSES

LOCAL = [name for name in PASSES if issubclass(find_pass(name), PatternPass)]
KERNEL = """
rrexpr.kernel @k workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" in [1, 99] : ui32
  rrexpr.define_arg "n" = %n : ui32
} execute {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %t = rrexpr.workitem_id x : ui32
  %c4 = rrexpr.constant 4 : ui32
  %size = rrexpr.kernel_arg "n" : ui32
  %r = rrexpr.for %i = %t to %size step %c4 iter_args(%sum = %t) -> (ui32) : ui32 {
    %up = rrexpr.shl %sum, %c4 : ui32, ui32
    %down = rrexpr.lshr %up, %c4 : ui32, ui32
    %odd = rrexpr.cmp lt, %down, %size : ui32
    %next = scf.if %odd -> (ui32) {
      %scaled = rrexpr.mul %i, %c4 : ui32
      %q = rrexpr.div %scaled, %size : ui32
      %noise = rrexpr.random_number %q : ui32
      scf.yield %noise : ui32
    } else {
      %mixed = rrexpr.bitfield_combine %i, %down src_offset 0 dst_offset 2 width 3 : ui32, ui32
      scf.yield %mixed : ui32
    }
    rrexpr.yield %next : ui32
  }
  rrexpr.store %r, %p[%t] : !rrexpr.ptr<ui32>, ui32
}"""


def names(ops):
    return {op.results[0].name_hint for op in ops}


@pytest.mark.parametrize(
    ("name", "replaced"),
    [
        ("combine-shifts", {"up", "down"}),
        ("replace-kernel-args", {"size"}),
        ("restore-command-arguments", {"size"}),
        ("fast-multiplication", {"scaled"}),
        ("fast-division", {"q"}),
        ("launch-time-sub-expressions", {"p"}),
        ("lower-prng", {"noise"}),
        ("lower-bitfield-combine", {"mixed"}),
        ("make-scalar", set()),
        ("simplify", set()),
    ],
)
def test_other_operations_stay_the_same_objects(name, replaced):
    module = rr.parse(KERNEL)
    before = list(module.walk())
    rr.apply_transforms(module, [name])
    verify(module)
    kept = set(module.walk())
    assert names(op for op in before if op not in kept) == replaced


@pytest.mark.parametrize("name", [name for name in LOCAL if name != "rr-make-scalar"])
def test_the_pattern_under_a_stock_walker_does_what_the_pass_does(name):
    by_pass, by_pattern = rr.parse(KERNEL), rr.parse(KERNEL)
    rr.apply_transforms(by_pass, [name])
    PatternRewriteWalker(rr.rewrite_pattern(name)).rewrite_module(by_pattern)
    assert str(by_pattern) == str(by_pass)


def test_all_patterns_together_keep_the_meaning_in_loops_and_branches():
    module = rr.parse(KERNEL)
    chosen = ("simplify", "fast-division", "combine-shifts", "lower-prng", "lower-bitfield-combine", "fuse-ternary")
    patterns = [rr.rewrite_pattern(name) for name in (*chosen, "launch-time-sub-expressions")]
    PatternRewriteWalker(GreedyRewritePatternApplier(patterns)).rewrite_module(module)
    assert not {"rrexpr.div", "rrexpr.random_number"} & {op.name for op in module.walk()}
    for n in (1, 37, 99):
        old, new = (evaluated(source, "gfx942", n=n, p="zeros:64")["p"] for source in (KERNEL, str(module)))
        assert old.tolist() == new.tolist()


@pytest.mark.parametrize("path", KERNEL_FILES[::9], ids=lambda path: path.stem)
def test_a_stock_walker_ends_on_every_pattern(path):
    module = rr.parse(path.read_text())
    for name in LOCAL:
        walker = PatternRewriteWalker(rr.rewrite_pattern(name))
        walker.rewrite_module(module)
        assert not walker.rewrite_module(module)
    verify(module)


def test_a_pattern_sees_what_another_has_changed():
    class Widen(RewritePattern):
        """Once the last operation has been looked at, changes a constant far above it."""

        def match_and_rewrite(self, op, rewriter):
            mask = op.parent.first_op
            if op.name == "rrexpr.mul" and mask.attrs == (255,):
                rewriter.replace(mask, ConstantOp.of((), UI32, [65535]))

    module = rr.parse("""func.func @f(%x: ui32) -> ui32 {
      %mask = rrexpr.constant 255 : ui32
      %byte = rrexpr.constant 511 : ui32
      %low = rrexpr.and %x, %mask : ui32
      %square = rrexpr.mul %low, %low : ui32
      %r = rrexpr.and %low, %byte : ui32
      %both = rrexpr.add %r, %square : ui32
      func.return %both : ui32
    }""")
    patterns = GreedyRewritePatternApplier([rr.rewrite_pattern("simplify"), Widen()])
    PatternRewriteWalker(patterns).rewrite_module(module)
    assert rr.evaluate(module, "f", [0x1234]) == [0x34 + 0x1234**2]
