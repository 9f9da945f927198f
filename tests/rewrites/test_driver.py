"""Passes end, stay linear, keep comments and locations, and work in other dialects' regions and with xDSL's passes."""

from collections import Counter

import pytest
from support.passes import after_passes, argument, module_of, operators, rewritten, run_passes, unknown
from xdsl.pattern_rewriter import GreedyRewritePatternApplier, PatternRewriteWalker

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import UI32, UI64
from rocroller_dialect.core.semantics.scalar import compute
from rocroller_dialect.graph.expr import postorder
from rocroller_dialect.graph.lift import lift_launch
from rocroller_dialect.ops import ExpressionOp
from rocroller_dialect.ops.parsing import verify
from rocroller_dialect.ops.places import place_of
from rocroller_dialect.rewrites.engine.driver import RuleSet
from rocroller_dialect.rewrites.engine.notation import x, y
from rocroller_dialect.rewrites.engine.rule import Rule

LOOP = """
func.func @f(%x: ui32, %p: i1) -> ui32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %trips = arith.constant 3 : index
  %n = rrexpr.command_arg "n" : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %d1 = rrexpr.mul %n, %c1 : ui32
  %d2 = rrexpr.xor %d1, %c4 : ui32
  %d3 = rrexpr.add %d2, %n : ui32
  %d4 = rrexpr.or %d3, %c1 : ui32
  %d5 = rrexpr.add %d4, %c4 : ui32
  %up = rrexpr.shl %x, %c4 : ui32, ui32
  %r = scf.for %i = %zero to %trips step %one iter_args(%sum = %x) -> (ui32) {
    %down = rrexpr.lshr %up, %c4 : ui32, ui32
    %t = rrexpr.mul %sum, %c4 : ui32
    %next = "scf.if"(%p) ({
      %q = rrexpr.div %t, %d5 : ui32
      %s = rrexpr.add %q, %down : ui32
      scf.yield %s : ui32
    }, {
      %same = rrexpr.mul %t, %c1 : ui32
      scf.yield %same : ui32
    }) : (i1) -> ui32
    scf.yield %next : ui32
  }
  %last = rrexpr.div %r, %c4 : ui32
  func.return %last : ui32
}"""

BLOCKS = """
func.func @f(%x: ui32, %p: i1) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %same = rrexpr.mul %x, %c1 : ui32
  %up = rrexpr.mul %same, %c4 : ui32
  cf.cond_br %p, ^first, ^join(%same : ui32)
^second:
  %sum = rrexpr.add %down, %same : ui32
  %more = rrexpr.mul %sum, %c4 : ui32
  cf.br ^join(%more : ui32)
^first:
  %down = rrexpr.div %up, %c4 : ui32
  cf.br ^second
^join(%v: ui32):
  %r = rrexpr.xor %v, %up : ui32
  func.return %r : ui32
}"""


def interpret(module, *args):
    """Runs `@f`, with `n` as 11."""
    values = {}

    def run(block, given):
        values.update(zip(block.args, given))
        for op in block.ops:
            operands = [values[operand] for operand in op.operands]
            if isinstance(op, ExpressionOp):
                name = op.OPERATOR.name
                leaf = 11 if name == "command_arg" else op.attrs and op.attrs[0]
                found = [compute(name, op.type, operands, op.types, op.attrs) if operands else leaf]
            elif op.name == "arith.constant":
                found = [op.value.value.data]
            elif op.name == "scf.if":
                found = run(op.regions[1 - operands[0]].block, [])
            elif op.name == "scf.for":
                found = operands[3:]
                for index in range(*operands[:3]):
                    found = run(op.body.block, [index, *found])
            elif op.name == "cf.cond_br":
                passed = op.then_arguments if operands[0] else op.else_arguments
                return run(op.successors[1 - operands[0]], [values[value] for value in passed])
            else:
                return run(op.successors[0], operands) if op.successors else operands
            values.update(zip(op.results, found))

    return run(module.body.block.first_op.body.blocks[0], args)


@pytest.mark.parametrize("text", [LOOP, BLOCKS], ids=["loop", "blocks"])
@pytest.mark.parametrize(
    "pipeline", ["rr-fast-arithmetic,dce", "cse,rr-fast-division,canonicalize,rr-fast-arithmetic,cse,canonicalize"]
)
def test_passes_work_through_control_flow(text, pipeline):
    module = run_passes(text, pipeline)
    assert not {"div", "mul"} & set(operators(module))
    assert "and" in operators(module)
    for args in ((0xF2345679, 0), (0xF2345679, 1), (77, 1)):
        assert interpret(module, *args) == interpret(rr.parse(text), *args)


@pytest.mark.parametrize("text", [LOOP, BLOCKS], ids=["loop", "blocks"])
def test_patterns_work_through_control_flow(text):
    module = rr.parse(text)
    names = ("simplify", "fast-division", "rr-fast-multiplication", "combine-shifts")
    PatternRewriteWalker(GreedyRewritePatternApplier([rr.rewrite_pattern(name) for name in names])).rewrite_module(
        module
    )
    verify(module)
    assert not {"div", "mul"} & set(operators(module))
    for args in ((0xF2345679, 0), (0xF2345679, 1)):
        assert interpret(module, *args) == interpret(rr.parse(text), *args)


COMMENTED = """func.func @f(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %same = rrexpr.mul %x, %c1 {comment = "first"} : ui32
  %up = rrexpr.shl %same, %c4 {comment = "inner"} : ui32, ui32
  %down = rrexpr.lshr %up, %c4 {comment = "outer"} : ui32, ui32
  func.return %down : ui32
}"""


@pytest.mark.parametrize("how", ["passes", "patterns"])
def test_a_replacement_has_the_comments_inner_first_and_the_outer_place(how):
    module, names = rr.parse(COMMENTED), ["simplify", "combine-shifts"]
    if how == "passes":
        rr.apply_transforms(module, names)
    else:
        for name in names:
            PatternRewriteWalker(rr.rewrite_pattern(name)).rewrite_module(module)
    (mask,) = [op for op in module.walk() if op.name == "rrexpr.and"]
    assert (mask.comment, place_of(mask).line, mask.result.name_hint) == ("first; inner; outer", 6, "down")


@pytest.mark.parametrize("op", ["div %v, %c7", "rem %v, %n", "mul %v, %c8", "random_number %v", "sub %c8, %c7"])
def test_no_comment_is_lost_in_a_kernel(op):
    text = f"""
    rrexpr.kernel @k workgroup_size [64, 1, 1] {{
      %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
      %n = rrexpr.command_arg "n" : ui32
      %c7 = rrexpr.constant 7 : ui32
      %c8 = rrexpr.constant 8 : ui32
      %i = rrexpr.workitem_id x {{comment = "one"}} : ui32
      %v = rrexpr.bitfield_combine %i, %n src_offset 0 dst_offset 4 width 8 {{comment = "two"}} : ui32, ui32
      %w = rrexpr.{op} {{comment = "three"}} : ui32
      %host = rrexpr.div %c8, %n {{comment = "four"}} : ui32
      %sum = rrexpr.mul_add %w, %v, %host {{comment = "five"}} : ui32
      rrexpr.store %sum, %p[%i] {{comment = "six"}} : !rrexpr.ptr<ui32>, ui32
    }}"""
    module = run_passes(text, "rr-lower-prng,rr-fast-arithmetic")
    comments = "; ".join(op.comment for op in module.walk() if isinstance(op, ExpressionOp) and op.comment)
    assert Counter(comments.split("; ")) == Counter(["one", "two", "three", "four", "five", "six"])


def test_rules_that_undo_each_other_or_grow_for_ever_still_end():
    a, b = unknown(UI32), unknown(UI32, 1)
    (result,) = rewritten(RuleSet(Rule("there", x - y, -(y - x)), Rule("back", -(x - y), y - x)), a - b)
    assert len(postorder([result])) < 10
    (result,) = rewritten(RuleSet(Rule("grow", x - y, (x + 1) - (y + 1))), a - b)
    assert 10 < len(postorder([result])) < 100_000


def squared_often(value, times):
    """As a tree it would have 2^times leaves."""
    for _ in range(times):
        value = value * value + 1
    return value


def test_narrowing_reaches_the_bottom_of_a_deep_shared_expression():
    wide = unknown(UI64)
    (result,) = after_passes(["convert-propagation"], squared_often(wide, 2000).convert(UI32))
    assert result is squared_often(wide.convert(UI32), 2000)


def test_hoisting_takes_a_deep_shared_expression_whole():
    deep = squared_often(argument("n", UI32), 2000)
    module = module_of(deep + unknown(UI32), kernel=True)
    rr.apply_transforms(module, ["launch-time-sub-expressions"])
    assert lift_launch(module.body.block.first_op).arguments == {"Add_0": deep}


def test_the_list_of_fast_arithmetic_is_open():
    module = rr.parse(COMMENTED)
    rr.apply_transforms(module, [step for step in rr.get_transforms() if step.name != "rr-combine-shifts"])
    assert operators(module) == {"shl": 1, "lshr": 1}
    rr.apply_transforms(module, rr.get_transforms())
    assert operators(module) == {"and": 1}


def test_wrong_names_are_refused_before_anything_changes():
    module = rr.parse(COMMENTED)
    with pytest.raises(rr.Error, match="did you mean 'rr-combine-shifts'"):
        rr.apply_transforms(module, ["simplify", "combine-shift"])
    assert "mul" in operators(module)
    with pytest.raises(rr.Error, match="only run as a pass"):
        rr.rewrite_pattern("fast-arithmetic")
