"""A progress bar that appears only on a terminal, and only once the work has lasted."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from ...driver.host.packer import Grid
from ..evaluator.kernel import Progress

SECONDS_OF_SILENCE = 1.0


@contextmanager
def showing_progress(what: str, workgroups: Grid, is_wanted: bool) -> Iterator[Progress | None]:
    """Gives the function to tell how many workgroups are done."""
    if not is_wanted:
        yield None
        return
    from tqdm import tqdm

    total = prod(workgroups)
    # With `miniters=0` the clock moves on even while one workgroup takes long.
    with tqdm(
        desc=what, total=total, unit=" workgroups", leave=False, disable=None, delay=SECONDS_OF_SILENCE, miniters=0
    ) as bar:

        def tell(done: int) -> None:
            bar.update(done - bar.n)

        yield tell
