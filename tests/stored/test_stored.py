"""Text that a released version wrote must keep working. Add a folder for a new format; never edit an old one."""

from pathlib import Path

import numpy as np
import pytest

import rocroller_dialect as rr

STORED = sorted(Path(__file__).parent.glob("*/*.mlir"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_transpose_still_transposes(path):
    matrix = np.arange(30 * 33, dtype=np.float32).reshape(30, 33)
    args = {"src": matrix, "dst": np.zeros((33, 30), np.float32), "rows": 30, "cols": 33}
    target = None if path.stem.startswith("compiled") else "gfx942"
    np.testing.assert_array_equal(rr.run(path.read_text(), args, target=target).buffers["dst"], matrix.T)
