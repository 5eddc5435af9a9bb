"""Arrays on their way to the engine and back."""

import numbers
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpuscle._engine import core

# DLPack's numbers for devices and streams.
CUDA = 2
CUDA_MANAGED = 13
LEGACY_DEFAULT_STREAM = 1


class DeviceArray:
    """A result on the GPU. Pass it to `torch.from_dlpack`, `cupy.from_dlpack` or
    `jax.numpy.from_dlpack`, which take it without a copy. It is complete, and safe on any stream.
    """

    def __init__(self, exported: Any, shape: list[int], dtype: str, address: int) -> None:
        self._exported = exported
        self._address = address
        self.shape = tuple(shape)
        self.dtype = np.dtype(dtype)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != (CUDA, 0)):
            raise BufferError(
                "This array is only shared on its own GPU. Use to_numpy() for a copy."
            )
        return self._exported.__dlpack__(max_version=max_version)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, 0

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = (self._address, False)
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 2}

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[Any]:
        raise TypeError("This array is on the GPU. Use to_numpy() to copy it to the host.")

    def to_numpy(self) -> NDArray[Any]:
        """Copies the array to the host, and returns it as a NumPy array."""
        copy = np.empty(self.shape, self.dtype)
        core.copy_to_host(self._exported, copy)
        return copy

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<DeviceArray of shape {self.shape} and type {self.dtype}>"


@dataclass
class Given:
    """An array as the engine takes it, for one call."""

    handle: Any
    shape: tuple[int, ...]


def without_units(value: Any) -> Any:
    """Converts a length with OpenMM's units to ångströms. Any other value is unchanged."""
    unit = sys.modules.get("openmm.unit")
    return value.value_in_unit(unit.angstrom) if unit and unit.is_quantity(value) else value


def is_on_gpu(value: Any) -> bool:
    device = value.__dlpack_device__()[0] if hasattr(value, "__dlpack_device__") else None
    return device in (CUDA, CUDA_MANAGED)


def _detached(tensor: Any) -> Any:
    return tensor.detach() if getattr(tensor, "requires_grad", False) else tensor


def to_host(value: Any, name: str) -> NDArray[Any]:
    """Real numbers that lie on the host, as an array that the engine can read."""
    value = _detached(without_units(value))
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values. Leave those rows out, or fill them.")
    if "bfloat" in str(getattr(value, "dtype", "")):
        value = value.float() if hasattr(value, "float") else value.astype("float32")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        what = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {what}.")
    is_plain = array.dtype.isnative and array.itemsize <= 8 and array.flags.aligned
    has_whole_strides = all(stride % array.itemsize == 0 for stride in array.strides)
    return array if is_plain and has_whole_strides else array.astype(np.float64)


def give(value: Any, name: str) -> Given:
    if not is_on_gpu(value):
        array = to_host(value, name)
        return Given(array, array.shape)
    # The owner makes that stream wait for whatever is still writing the array, and the engine's
    # streams wait for that one. PyTorch would refuse to be told of those, which are per thread.
    value = _detached(value)
    return Given(value.__dlpack__(stream=LEGACY_DEFAULT_STREAM), tuple(value.shape))


def give_positions(value: Any) -> Any:
    given = give(value, "positions")
    if len(given.shape) != 2 or given.shape[1] not in (2, 3):
        raise ValueError(f"positions must have the shape (N, 3) or (N, 2), not {given.shape}.")
    return given.handle


def give_numbers(value: Any, name: str) -> Any:
    """One number for all particles, or a row for each."""
    if isinstance(value, numbers.Real) or getattr(value, "shape", None) == ():
        return float(value)
    given = give(value, name)
    if not given.shape:
        return float(given.handle)
    if len(given.shape) > 2:
        raise ValueError(f"{name} must have a row for each particle, not the shape {given.shape}.")
    return given.handle
