"""Shares device memory between Python and Warpdock, without copies. Copy this file into your project.

A handle is a dict, ready for json. Whoever made the memory must keep it for as long as the other side uses
it, and each side must finish its queued work before it tells the other to go on.
"""

import ctypes
import math
import uuid

_driver = ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: object) -> None:
    if result := getattr(_driver, name)(*arguments):
        raise RuntimeError(f"{name} returned CUDA error {result}")


def _uuid_of(ordinal: int) -> str:
    device, raw = ctypes.c_int(), ctypes.create_string_buffer(16)
    _call("cuInit", 0)
    _call("cuDeviceGet", ctypes.byref(device), ordinal)
    _call("cuDeviceGetUuid_v2", raw, device)
    return f"GPU-{uuid.UUID(bytes=raw.raw)}"


def share_tensor(tensor) -> dict:
    """The handle of a PyTorch tensor, for ctx.open(). It exposes all of the allocator's segment around it."""
    import torch

    if not tensor.is_cuda or not tensor.is_contiguous() or tensor.numel() == 0:
        raise ValueError("the tensor must be on a card, contiguous and not empty")
    base, size, memory = ctypes.c_uint64(), ctypes.c_size_t(), ctypes.create_string_buffer(64)
    with torch.cuda.device(tensor.device):
        torch.cuda.synchronize()
        _call("cuMemGetAddressRange_v2", ctypes.byref(base), ctypes.byref(size), ctypes.c_uint64(tensor.data_ptr()))
        _call("cuIpcGetMemHandle", memory, base)
    return {
        "version": 1,
        "uuid": _uuid_of(tensor.device.index),
        "memory": memory.raw.hex(),
        "offset": tensor.data_ptr() - base.value,
        "dtype": str(tensor.dtype).removeprefix("torch."),
        "shape": list(tensor.shape),
    }


class _Mapping:
    """Closes the memory when the last array over it goes."""

    def __init__(self, runtime, memory: bytes) -> None:
        self.close, self.base = runtime.ipcCloseMemHandle, None
        self.base = runtime.ipcOpenMemHandle(memory)

    def __del__(self) -> None:
        if self.base is not None:
            self.close(self.base)


def open_in_cupy(handle: dict):
    """A CuPy array over the buffer whose share() gave this handle."""
    import cupy

    if handle.get("version") != 1:
        raise ValueError(f"expected a handle of version 1, got {handle.get('version')}")
    ordinal = [_uuid_of(index) for index in range(cupy.cuda.runtime.getDeviceCount())].index(handle["uuid"])
    dtype = cupy.dtype(handle["dtype"])
    size = handle["offset"] + math.prod(handle["shape"]) * dtype.itemsize
    with cupy.cuda.Device(ordinal):
        mapping = _Mapping(cupy.cuda.runtime, bytes.fromhex(handle["memory"]))
        memory = cupy.cuda.UnownedMemory(mapping.base, size, mapping, ordinal)
        return cupy.ndarray(handle["shape"], dtype, cupy.cuda.MemoryPointer(memory, handle["offset"]))
