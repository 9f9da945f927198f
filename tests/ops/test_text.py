"""What a text means does not depend on its layout, nor on what was parsed before it."""

import pytest
from support.kernels import kernel

import rocroller_dialect as rr

SUM = "%x = rrexpr.add %i, %i : ui32\n"


@pytest.mark.parametrize(
    "broken", ["%y = rrexpr.add %i,\n%i : ui32\n", "%y = rrexpr.add %i, %i :\n// a comment\nui32\n"]
)
def test_an_operation_may_go_on_to_another_line(broken):
    assert str(rr.parse(kernel(broken + SUM))).count("rrexpr.add %i, %i : ui32") == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%x = rrexpr.add %i, %i : ui32\n", "already defined"),
        ("%y = rrexpr.add %i, %nothing : ui32\n", "%nothing is not defined"),
        ("%w = rrexpr.constant 1 : ui64\n%y = rrexpr.add %i, %w : ui32\n", "is ui64, but is used as ui32"),
    ],
)
def test_errors_are_found_in_a_line_like_an_earlier_one(line, message):
    with pytest.raises(rr.Error, match=message):
        rr.parse(kernel(SUM + line))


def test_a_bad_name_is_refused_after_a_good_line_like_it():
    rr.parse(kernel(SUM))
    with pytest.raises(rr.Error, match="expected '='"):
        rr.parse(kernel(SUM.replace("%x", "%1x") + SUM))
