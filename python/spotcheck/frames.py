"""Datasets and their frames."""

import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Handle, call, checked, json_of, spell, strings, view

#: In Frame.pixels, the values of pixels that hold no count.
MASKED: int = -(2**31)
SATURATED: int = 2**31 - 1

# In the order of SpotcheckType.
TYPES: list[np.dtype[Any]] = [np.dtype(code) for code in "u1 u2 u4 u8 i1 i2 i4 i8 f4 f8".split()]

Path = str | os.PathLike[str]


def assignments(options: dict[str, object]) -> Any:
    return strings(f"{key.replace('_', '-')}={spell(value)}" for key, value in options.items() if value is not None)


def on_host(array: ArrayLike) -> ArrayLike:
    """CuPy's arrays are fetched from the device."""
    return array.get() if hasattr(array, "__cuda_array_interface__") and hasattr(array, "get") else array


def flags(mask: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    filled = np.ma.filled(on_host(mask), False)  # type: ignore[no-untyped-call, unused-ignore]
    array = np.ascontiguousarray(filled, dtype=np.bool_)
    if array.shape != shape:
        raise ValueError(f"the mask has the shape {array.shape}, but the frame {shape}")
    return array


class Frame:
    """One image, which never changes.

    It copies pixels: an array of any real type and layout, a masked array, or another Frame. Where mask is true,
    pixels are left out. The options are wavelength (Å), distance and pixel_size (mm), beam_x and beam_y (px),
    saturation, gain, pedestal, and poni (a path).
    """

    _handle: Handle

    def __init__(self, pixels: "ArrayLike | Frame", mask: ArrayLike | None = None, **options: object) -> None:
        self._options = options
        self._origin: tuple[Any, ...] | None = None
        if isinstance(pixels, Frame):
            masked = None if mask is None else flags(mask, pixels.shape)
            self._origin = (Frame, pixels, masked)
            address = checked("frame_with", pixels._handle, None if masked is None else masked.ctypes,
                              assignments(options))
        else:
            address = from_array(on_host(pixels), mask, options)
        self._handle = Handle(address, "frame_free")

    @property
    def shape(self) -> tuple[int, int]:
        return call("frame_height", self._handle), call("frame_width", self._handle)

    @property
    def pixels(self) -> NDArray[np.int32]:
        """Whole counts, with MASKED and SATURATED. Read-only, and not a copy."""
        return view(self._handle, call("frame_pixels", self._handle), np.int32, *self.shape)

    @property
    def values(self) -> NDArray[Any]:
        """The same as pixels; or floats, for a frame that was made of those."""
        address = call("frame_values", self._handle)
        return self.pixels if address is None else view(self._handle, address, np.float64, *self.shape)

    @property
    def masked(self) -> NDArray[np.bool_]:
        return np.asarray(self.pixels == MASKED)

    @property
    def saturated(self) -> NDArray[np.bool_]:
        return np.asarray(self.pixels == SATURATED)

    @property
    def geometry(self) -> dict[str, float | None]:
        """By the names of the options."""
        return json_of("frame_geometry", self._handle)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.pixels.astype(dtype or np.int32, copy=bool(copy))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._origin is not None:
            return remake, (self._origin, self._options)
        return remake, ((Frame, self.values, None if self.values.dtype == np.int32 else self.masked), self._options)

    def __repr__(self) -> str:
        return f"<Frame of {self.shape[1]} × {self.shape[0]} pixels>"


def remake(origin: tuple[Any, ...], options: dict[str, object]) -> Any:
    return origin[0](*origin[1:], **options)


def from_array(pixels: ArrayLike, mask: ArrayLike | None, options: dict[str, object]) -> int:
    array = np.asarray(pixels)
    if array.ndim != 2 or array.dtype.kind not in "buif":
        raise ValueError(f"a frame is real numbers in 2 dimensions, but this is {array.dtype} in {array.ndim}")
    native = array.dtype.newbyteorder("=")
    array = np.ascontiguousarray(array, native if native in TYPES else np.float64)
    masked = None if mask is None else flags(mask, array.shape)
    if isinstance(pixels, np.ma.MaskedArray) and pixels.mask is not np.ma.nomask:
        masked = flags(pixels.mask if masked is None else pixels.mask | masked, array.shape)
    height, width = (min(side, 2**32 - 1) for side in array.shape)
    return checked("frame_from_values", array.ctypes, TYPES.index(array.dtype), width, height,
                   None if masked is None else masked.ctypes, assignments(options))


class Dataset(Sequence[Frame]):
    """The frames of files, counted from 0. It pickles as its paths, and opens them anew in another process."""

    def __init__(self, paths: Path | Iterable[Path], **options: object) -> None:
        names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self.paths: list[str] = [name if name.startswith("demo:") else os.path.abspath(name) for name in names]
        self._options = {key: os.path.abspath(spell(value)) if key in ("geometry", "poni") and value else value
                         for key, value in options.items()}
        self._opened = self._open()

    def _open(self) -> Handle:
        return Handle(checked("dataset_open_with", strings(self.paths), assignments(self._options)), "dataset_free")

    @property
    def _handle(self) -> Handle:
        if self._opened.is_inherited:
            self._opened = self._open()
        return self._opened

    def __len__(self) -> int:
        return int(call("dataset_frames", self._handle))

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...

    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no frame {index}: the dataset has {len(self)}, counted from 0")
        frame = Frame.__new__(Frame)
        frame._handle = Handle(checked("dataset_read", self._handle, int(index) % len(self) + 1), "frame_free")
        frame._origin, frame._options = (operator.getitem, self, index), {}
        return frame

    def __reduce__(self) -> tuple[Any, ...]:
        return remake, ((Dataset, self.paths), self._options)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} frames from {self.paths[0]}>"


def open(paths: Path | Iterable[Path], **options: object) -> Dataset:
    """Opens a file, several files, a folder, a template such as name_####.cbf, or "demo:crystal".

    The options are those of Frame, and geometry (a .geom or .expt), dataset and channel.
    """
    return Dataset(paths, **options)
