"""A line that was seen before is not parsed again, and must still mean what the parser would make of it."""

import pytest
from support.kernels import KERNEL_FILES, kernel

import rocroller_dialect as rr

SUM = "%x = rrexpr.add %i, %i : ui32\n"


@pytest.mark.parametrize("path", KERNEL_FILES, ids=lambda path: path.stem)
def test_a_second_reading_equals_one_that_repeats_nothing(path):
    text = path.read_text()
    rr.parse(text)
    assert rr.parse(text).is_structurally_equivalent(rr.parse(text.replace(" : ", "\t: ")))


@pytest.mark.parametrize(
    "broken", ["%y = rrexpr.add %i,\n%i : ui32\n", "%y = rrexpr.add %i, %i :\n// a comment\nui32\n"]
)
def test_an_operation_may_go_on_to_another_line(broken):
    for _ in range(2):
        assert str(rr.parse(kernel(broken + SUM))).count("rrexpr.add %i, %i : ui32") == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%x = rrexpr.add %i, %i : ui32\n", "already defined"),
        ("%y = rrexpr.add %i, %nothing : ui32\n", "%nothing is not defined"),
        ("%w = rrexpr.constant 1 : ui64\n%y = rrexpr.add %i, %w : ui32\n", "is ui64, but is used as ui32"),
    ],
)
def test_errors_are_found_in_a_repeated_line(line, message):
    with pytest.raises(rr.Error, match=message):
        rr.parse(kernel(SUM + line))
