"""What the FileCheck tests of the dialect cannot say."""

from pathlib import Path

import pytest

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import BF16, F16, NARROW_FLOATS
from rocroller_dialect.ops import RREXPR, ConstantOp
from rocroller_dialect.ops.attributes import literal_text
from rocroller_dialect.ops.parsing import DEEPEST_NESTING


def test_the_round_trip_has_every_operation():
    text = (Path(__file__).parents[1] / "filecheck" / "ops" / "round_trip.mlir").read_text(encoding="utf-8")
    assert {op.name for op in RREXPR.operations} <= {op.name for op in rr.parse(text).walk()}


@pytest.mark.parametrize("t", [*NARROW_FLOATS, F16, BF16], ids=str)
def test_a_float_constant_keeps_its_bits(t):
    values = range(0, t.mask + 1, 1 if t.bits <= 8 else 127)
    module = rr.parse("\n".join(f"rrexpr.constant {literal_text(bits, t)} : {t}" for bits in values))
    assert [op.attrs[0] for op in module.ops if isinstance(op, ConstantOp)] == list(values)


def test_regions_nest_up_to_the_limit():
    def nested(depth):
        return "builtin.module {" * depth + "}" * depth

    assert len(list(rr.parse(nested(DEEPEST_NESTING)).walk())) == DEEPEST_NESTING
    with pytest.raises(rr.Error, match="regions are nested more than"):
        rr.parse(nested(10_000))


def test_text_from_python_may_have_any_line_ending():
    assert len(rr.parse("\ufeff// one\rrrexpr.constant 1 : ui8\r\nrrexpr.constant 2 : ui8").ops) == 2
