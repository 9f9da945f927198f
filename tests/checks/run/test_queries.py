"""rocRoller's questions about an expression."""

import pytest
from xdsl.dialects.builtin import IntegerType, Signedness

import rocroller_dialect as rr
from rocroller_dialect import Time
from rocroller_dialect import builder as rb

SOURCE = """
rrexpr.kernel @k workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  %twice = rrexpr.add %n, %n : ui32
  rrexpr.define_arg "a" = %n : ui32
  rrexpr.define_arg "alias" = %n : ui32
  %inner = rrexpr.kernel_arg "a" : ui32
  %deep = rrexpr.mul %inner, %twice : ui32
  rrexpr.define_arg "b" = %deep : ui32
} execute {
  %a = rrexpr.kernel_arg "a" : ui32
  %alias = rrexpr.kernel_arg "alias" : ui32
  %b = rrexpr.kernel_arg "b" : ui32
  %raw = rrexpr.command_arg "n" : ui32
  %v = rrexpr.register "v4" : ui32
  %hole = rrexpr.positional_arg 0 : ui32
  %zero = rrexpr.constant 0 : ui32
  %seven = rrexpr.constant 7 : ui32
  %magic = rrexpr.magic_multiple %seven : ui32
  %fused = rrexpr.add_shl %seven, %seven, %seven : ui32, ui32
  %undefined = rrexpr.div %seven, %zero : ui32
  %never = rrexpr.add %raw, %v : ui32
  %av = rrexpr.add %a, %v : ui32
  %av_again = rrexpr.add %alias, %v {comment = "ignored"} : ui32
  %va = rrexpr.add %v, %a : ui32
  %bv = rrexpr.add %b, %v : ui32
  %left = rrexpr.add %av, %seven : ui32
  %swapped = rrexpr.add %seven, %va : ui32
  %v7 = rrexpr.add %v, %seven : ui32
  %right = rrexpr.add %a, %v7 : ui32
  %minus = rrexpr.sub %a, %v : ui32
  %sunim = rrexpr.sub %v, %a : ui32
  %eq = rrexpr.cmp eq, %a, %v : ui32
  %qe = rrexpr.cmp eq, %v, %a : ui32
  %ne = rrexpr.cmp ne, %a, %v : ui32
  %square = rrexpr.mul %av, %av : ui32
  %plus_zero = rrexpr.constant 0.0 : f32
  %minus_zero = rrexpr.constant -0.0 : f32
  %nan = rrexpr.constant 0x7FC00000 : f32
  %nan_again = rrexpr.constant 0x7FC00000 : f32
  rrexpr.define_tag 1 = %bv : ui32
  %bound = rrexpr.dataflow_tag 1 : ui32
  %unbound = rrexpr.dataflow_tag 2 : ui32
  %tagged = rrexpr.mul_add %bound, %unbound, %alias : ui32
}
rrexpr.kernel @other workgroup_size [64, 1, 1] launch {
  %m = rrexpr.command_arg "m" : ui32
  rrexpr.define_arg "a" = %m : ui32
} execute {
  %other_a = rrexpr.kernel_arg "a" : ui32
}"""
V = {value.name_hint: value for op in rr.parse(SOURCE).walk() for value in op.results}
ALWAYS = Time.TRANSLATE | Time.LAUNCH | Time.EXECUTE


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("seven", ALWAYS),
        ("fused", ALWAYS),
        ("magic", Time.TRANSLATE | Time.LAUNCH),
        ("twice", Time.LAUNCH),
        ("a", Time.LAUNCH | Time.EXECUTE),
        ("av", Time.EXECUTE),
        ("bound", Time.EXECUTE),
        ("never", Time(0)),
        ("hole", Time(0)),
    ],
)
def test_evaluation_times(name, times):
    assert rr.evaluation_times(V[name]) == times


def test_try_evaluate():
    names = ("fused", "magic", "plus_zero", "undefined", "a", "hole")
    assert [rr.try_evaluate(V[name]) for name in names] == [1792, 613566757, 0.0, None, None, None]


def test_can_evaluate_to_compares_types_too():
    assert all(rr.can_evaluate_to(V["seven"], 7, t) for t in ("ui32", rb.ui32, IntegerType(32, Signedness.UNSIGNED)))
    assert not any(rr.can_evaluate_to(V["seven"], *wanted) for wanted in ((7, "si32"), (8, "ui32"), (-1, "ui32")))
    assert not rr.can_evaluate_to(V["undefined"], 0, "ui32")


@pytest.mark.parametrize(
    ("a", "b", "identical", "equivalent"),
    [
        ("av", "av_again", True, True),
        ("a", "other_a", True, True),
        ("nan", "nan_again", True, True),
        ("av", "va", False, True),
        ("left", "swapped", False, True),
        ("eq", "qe", False, True),
        ("alias", "other_a", False, False),
        ("av", "bv", False, False),
        ("left", "right", False, False),
        ("minus", "sunim", False, False),
        ("eq", "ne", False, False),
        ("plus_zero", "minus_zero", False, False),
        ("a", "raw", False, False),
    ],
)
def test_identical_and_equivalent(a, b, identical, equivalent):
    for pair in ((V[a], V[b]), (V[b], V[a])):
        assert (rr.identical(*pair), rr.equivalent(*pair)) == (identical, equivalent)


def test_complexity():
    assert [rr.complexity(V[name]) for name in ("b", "square", "undefined", "eq", "ne")] == [0, 8, 50, 2, 1]


def test_referenced_kernel_arguments():
    assert rr.referenced_kernel_arguments(V["tagged"]) == {"b", "alias"}


def test_deep_and_shared_expressions():
    lines = ["%a0 = rrexpr.constant 1 : ui8", "%b0 = rrexpr.constant 1 : ui8"]
    lines += [f"%{x}{i + 1} = rrexpr.add %{x}{i}, %{x}{i} : ui8" for i in range(1100) for x in "ab"]
    *_, a, b = (op.results[0] for op in rr.parse("\n".join(lines)).ops)
    assert rr.equivalent(a, b) and rr.try_evaluate(a) == 0 and rr.complexity(a) == 2 * (2**1100 - 1)


def test_only_values_are_taken():
    with pytest.raises(rr.Error, match="expected an xDSL value"):
        rr.complexity(V["a"].owner)
