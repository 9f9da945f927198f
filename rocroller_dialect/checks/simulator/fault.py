"""What the simulator raises when a kernel goes wrong."""

from ...core.errors import Error, Place

Triple = tuple[int, int, int]


class Fault(Error):
    """A kernel did something that is wrong on a GPU, or that the simulator cannot follow.

    Each attribute is None where it is unknown or has no meaning.
    """

    workgroup: Triple | None = None
    workitem: Triple | None = None
    lane: int | None = None
    address: int | None = None
    buffer: str | None = None
    """The name of the buffer nearest to `address`."""
    offset: int | None = None
    """`address`, in bytes from the start of `buffer`."""
    other_place: Place | None = None
    """The other access of a race."""
    other_instruction: int | None = None
    """The index of that access in the program's code."""

    @property
    def line(self) -> int | None:
        """The line of the assembly text, from 1."""
        return self.place.line if self.place else None

    def at(self, place: Place) -> "Fault":
        """This fault, now with its place."""
        self.place = place
        return self
