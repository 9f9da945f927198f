"""`launch()` with PyTorch's tensors. Its CPU build has no GPU memory, so a subclass claims the stand-in's."""

import importlib.util
from types import SimpleNamespace

import numpy as np
import pytest
from support.kernels import ROOT
from support.tools import missing

import rocroller_dialect as rr

SIZES = {"rows": 2, "cols": 3}


@pytest.fixture(scope="module")
def torch():
    return importlib.import_module("torch") if importlib.util.find_spec("torch") else missing("torch")


@pytest.fixture(scope="module")
def kernel():
    return rr.compile((ROOT / "examples/transpose.mlir").read_text(), "gfx942").kernels["transpose"]


@pytest.fixture
def on_gpu(torch, hip, monkeypatch):
    """A function that gives a tensor of an array's memory, on a device. PyTorch's current stream is 77."""

    class OnGpu(torch.Tensor):
        @classmethod
        def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
            raise NotImplementedError(function)

        def data_ptr(self):
            return self.address

    def make(array, device=0):
        tensor = torch.Tensor._make_wrapper_subclass(OnGpu, array.shape, dtype=torch.float32, device=f"cuda:{device}")
        tensor.address = hip.allocate(array.reshape(-1).view(np.uint8))
        return tensor

    monkeypatch.setattr(torch.cuda, "_lazy_init", lambda: None)
    monkeypatch.setattr(torch.cuda, "current_stream", lambda: SimpleNamespace(cuda_stream=77))
    return make


def test_tensors_run_on_the_current_stream_unless_one_is_given(kernel, hip, on_gpu):
    src, dst = np.arange(6, dtype=np.float32).reshape(2, 3), np.zeros((3, 2), np.float32)
    args = SIZES | {"src": on_gpu(src), "dst": on_gpu(dst)}
    kernel.launch(args)
    assert (dst == src.T).all()
    kernel.launch(args, stream=0)
    kernel.launch(args, stream=5)
    kernel.launch(args | {name: args[name].data_ptr() for name in ("src", "dst")})
    assert [launch.stream for launch in hip.launches] == [77, 0, 5, 0]


def test_an_array_of_another_device_is_refused(kernel, hip, on_gpu):
    array, hip.device = np.zeros(6, np.float32), 1
    interface = {"data": (4096, False), "typestr": "<f4", "shape": (6,)}
    like_cupy = SimpleNamespace(__cuda_array_interface__=interface, device=SimpleNamespace(id=0))
    for stray in (on_gpu(array, 0), like_cupy):
        with pytest.raises(rr.Error, match="'dst' is on device 0, but the current device is 1"):
            kernel.launch(SIZES | {"src": on_gpu(array, 1), "dst": stray})
    assert hip.launches == []


@pytest.mark.parametrize(
    "make",
    [
        lambda torch: torch.zeros(6),
        lambda torch: torch.nn.Parameter(torch.zeros(6)),
        lambda torch: torch.zeros(6, device="meta"),
        lambda torch: torch.zeros(6).to_sparse(),
    ],
)
def test_a_tensor_in_no_gpu_is_refused(make, torch, kernel, hip):
    with pytest.raises(rr.Error, match="'src' is a tensor that is not in a GPU's memory"):
        kernel.launch(SIZES | {"src": make(torch), "dst": 4096})
    assert hip.launches == []
