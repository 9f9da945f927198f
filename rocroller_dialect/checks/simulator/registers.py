"""One numbering for all registers, and sets of them as the bits of an integer."""

VCC = 106
TTMP = 108
NULL = 124
M0 = 125
EXEC = 126
VGPR = 128
AGPR = VGPR + 256
END = AGPR + 256

FILES = {"s": (0, VCC), "ttmp": (TTMP, NULL), "v": (VGPR, AGPR), "a": (AGPR, END)}
"""The first number of each register file, and one past its last."""

NAMED = {
    "vcc": (VCC, 2),
    "vcc_lo": (VCC, 1),
    "vcc_hi": (VCC + 1, 1),
    "exec": (EXEC, 2),
    "exec_lo": (EXEC, 1),
    "exec_hi": (EXEC + 1, 1),
    "m0": (M0, 1),
    "null": (NULL, 0),
}
"""The first number and the length of each register that has a name."""


def span(first: int, count: int) -> int:
    """The set of `count` registers from `first`."""
    return ((1 << count) - 1) << first


SCALARS = span(0, VGPR)
VECTORS = span(VGPR, END - VGPR)
BOTH_VCC = span(VCC, 2)
BOTH_EXEC = span(EXEC, 2)


def lowest_name(registers: int) -> str:
    """The name of the lowest register in a set."""
    number = (registers & -registers).bit_length() - 1
    for file, (first, end) in FILES.items():
        if first <= number < end:
            return f"{file}{number - first}"
    return next(name for name, place in NAMED.items() if place == (number, 1))
