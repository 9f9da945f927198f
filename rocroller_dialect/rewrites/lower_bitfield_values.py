"""rocRoller's `lowerBitfieldValues`."""

from dataclasses import dataclass

from .identity import Identity


@dataclass(frozen=True)
class LowerBitfieldValues(Identity):
    """Changes nothing, and exists so that rocRoller's pipelines carry over.

    A `register` here is never a view of some bits: the builder writes the `bitfield_extract` or `element` at once.
    """

    name = "rr-lower-bitfield-values"
