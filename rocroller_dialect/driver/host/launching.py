"""`launch()`: one kernel on a stream, with arrays that belong to other libraries."""

import operator
import sys
from collections.abc import Callable
from typing import Any

from ...core.errors import Error
from ...graph.body import Launch
from . import hip
from .arrays import device_number
from .packer import Arguments, Grid


def launch(
    kernel: Launch, image: Callable[[], bytes], args: Arguments, kernarg: bytes, grid: Grid, stream: Any
) -> None:
    """Queues a kernel. `kernarg` is what `pack` made of `args`, so each array among them is in some GPU's reach."""
    handle = None if stream is None else _stream_handle(stream)
    if not all(grid):
        return
    runtime = hip.runtime()
    device = runtime.device_number()
    for name, given in args.items():
        if (home := device_number(given)) not in (None, device):
            advice = f"move it, or launch under torch.cuda.device({home}) or its like"
            raise Error(f"argument '{name}' is on device {home}, but the current device is {device}; {advice}")
    function = runtime.function(image(), kernel.name)
    runtime.launch(function, grid, kernel.workgroup_size, kernarg, _default_stream(args) if handle is None else handle)


def _default_stream(args: Arguments) -> int:
    """PyTorch's current stream for its tensors, so that the kernel runs after whatever computes them."""
    torch = sys.modules.get("torch")
    if torch and any(isinstance(given, torch.Tensor) and given.is_cuda for given in args.values()):
        return _stream_handle(torch.cuda.current_stream())
    return 0


def _stream_handle(stream: Any) -> int:
    """PyTorch's streams have a `cuda_stream`, and CuPy's a `ptr`."""
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if isinstance(handle, bool) or not hasattr(handle, "__index__") or not 0 <= operator.index(handle) < 2**64:
        raise Error(f"stream must be a hipStream_t as an integer, or PyTorch's or CuPy's stream, not {stream!r}")
    return operator.index(handle)
