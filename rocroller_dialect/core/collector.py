"""Holds back Python's collector of cycles.

Importing xDSL and compiling both make very many objects that stay alive. Looking among them again and again takes a
fifth of a short run, and more of a long one.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Only the call that raises the threshold lowers it again, so calls may nest, or overlap in threads."""
    before = gc.get_threshold()
    raises = 0 < before[0] < _OBJECTS_BETWEEN_COLLECTIONS
    if raises:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if raises:
            gc.set_threshold(*before)
