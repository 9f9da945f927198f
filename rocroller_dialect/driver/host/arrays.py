"""What other libraries' arrays say about their memory: PyTorch's tensors, and `__cuda_array_interface__`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class DeviceArray(NamedTuple):
    address: Any
    element: Any
    """The library's own name for the type of its elements, if it has one."""
    is_on_gpu: bool
    """Or in pinned memory, which a GPU can reach."""
    is_contiguous: bool


def device_array(given: Any) -> DeviceArray | None:
    if hasattr(given, "data_ptr"):
        return _tensor(given)
    interface = getattr(given, "__cuda_array_interface__", None)
    return None if interface is None else _interface(interface, getattr(given, "dtype", None))


def device_number(given: Any) -> int | None:
    """Which GPU holds an array, if it says: PyTorch's devices have an `index`, and CuPy's an `id`."""
    device = getattr(given, "device", None)
    number = getattr(device, "index", getattr(device, "id", None))
    return number if isinstance(number, int) and getattr(device, "type", None) != "cpu" else None


def _tensor(tensor: Any) -> DeviceArray:
    device = getattr(tensor, "device", None)
    # PyTorch calls ROCm's devices `cuda`.
    is_elsewhere = getattr(device, "type", device) in ("cpu", "meta") or not getattr(tensor, "is_cuda", True)
    is_on_gpu = not is_elsewhere or (hasattr(tensor, "is_pinned") and tensor.is_pinned())
    is_dense = str(getattr(tensor, "layout", "strided")).endswith("strided")
    is_contiguous = is_dense and (not hasattr(tensor, "is_contiguous") or tensor.is_contiguous())
    # A sparse tensor has no address, and raises when it is asked for one.
    address = tensor.data_ptr() if is_on_gpu and is_contiguous else None
    return DeviceArray(address, getattr(tensor, "dtype", None), is_on_gpu, is_contiguous)


def _interface(interface: Mapping[str, Any], own_element: Any) -> DeviceArray:
    import numpy

    stored, strides = numpy.dtype(interface["typestr"]), interface.get("strides")
    is_contiguous = strides is None or _is_row_major(interface["shape"], strides, stored.itemsize)
    # The interface has no spelling for bfloat16 or the narrow floats, so the array's own word comes first.
    return DeviceArray(interface["data"][0], stored if own_element is None else own_element, True, is_contiguous)


def _is_row_major(shape: Sequence[int], strides: Sequence[int], element_size: int) -> bool:
    if 0 in shape:
        return True
    expected = element_size
    for extent, stride in zip(reversed(shape), reversed(strides)):
        if extent > 1 and stride != expected:
            return False
        expected *= extent
    return True
