"""libspotcheck through ctypes, which releases the GIL for each call."""

import ctypes
import json
import os
import sys
from collections.abc import Iterable
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint32
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Each function's result, and then its arguments.
SIGNATURES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "error": [c_char_p],
    "free": [None, pointer],
    "set_python": [None, c_char_p],
    "dataset_open_with": [pointer, pointer, pointer],
    "dataset_frames": [c_uint32, pointer],
    "dataset_read": [pointer, pointer, c_uint32],
    "dataset_free": [None, pointer],
    "frame_from_values": [pointer, pointer, c_int, c_uint32, c_uint32, pointer, pointer],
    "frame_with": [pointer, pointer, pointer, pointer],
    "frame_width": [c_uint32, pointer],
    "frame_height": [c_uint32, pointer],
    "frame_pixels": [pointer, pointer],
    "frame_values": [pointer, pointer],
    "frame_geometry": [pointer, pointer],
    "frame_find": [pointer, pointer, c_char_p],
    "frame_free": [None, pointer],
    "finder_new": [pointer, c_char_p, c_uint32],
    "finder_find": [pointer, pointer, pointer],
    "finder_sweep": [pointer, pointer, pointer, c_uint32, c_uint32, pointer],
    "finder_conform": [pointer, pointer],
    "finder_free": [None, pointer],
    "result_with_mask": [pointer, pointer, pointer],
    "result_count": [c_uint32, pointer],
    "result_spots": [pointer, pointer],
    "result_strong_pixels": [c_uint32, pointer],
    "result_mask": [c_bool, pointer, pointer],
    "result_index": [pointer, pointer, c_char_p],
    "result_report": [pointer, pointer],
    "result_picture": [pointer, pointer, pointer],
    "result_free": [None, pointer],
    "compare": [pointer, pointer, pointer],
    "comparison_agrees": [c_bool, pointer],
    "comparison_count": [c_uint32, pointer, c_int],
    "comparison_differing_pixels": [c_uint32, pointer],
    "comparison_verdict": [pointer, pointer],
    "comparison_diagnose": [pointer, pointer],
    "comparison_picture": [pointer, pointer, pointer],
    "comparison_free": [None, pointer],
    "diagnosis_free": [None, pointer],
}


class Error(Exception):
    """A failure, with the library's message."""


def load() -> ctypes.CDLL:
    path = next(Path(__file__).with_name("_native").rglob("libspotcheck.so"))
    # DIALS makes its own HDF5's symbols global. Deep binding keeps the library to its private copies.
    library = ctypes.CDLL(str(path), os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_DEEPBIND)
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, f"spotcheck_{name}")
        function.restype, function.argtypes = result, arguments
    if sys.executable:
        library.spotcheck_set_python(os.fsencode(sys.executable))
    return library


LIBRARY: ctypes.CDLL = load()


def call(name: str, *arguments: Any) -> Any:
    return getattr(LIBRARY, f"spotcheck_{name}")(*arguments)


def checked(name: str, *arguments: Any) -> int:
    result: int | None = call(name, *arguments)
    if not result:
        raise Error(call("error").decode())
    return result


def version() -> str:
    return str(call("version").decode())


class Handle:
    """Owns an object of the library. It is freed by the process that made it, and left alone by a forked one."""

    def __init__(self, address: int, free: str) -> None:
        self._as_parameter_ = pointer(address)
        self.address = address
        self.free = getattr(LIBRARY, f"spotcheck_{free}")
        self.process = os.getpid()

    @property
    def is_inherited(self) -> bool:
        return self.process != os.getpid()

    def __del__(self, getpid: Any = os.getpid) -> None:
        if self.process == getpid():
            self.free(self.address)


def view(owner: Handle, address: int, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """A read-only array over the memory of owner, which it keeps alive."""
    memory: Any = (ctypes.c_char * (int(np.prod(shape)) * np.dtype(dtype).itemsize)).from_address(address)
    memory.owner = owner
    return np.frombuffer(memoryview(memory).toreadonly(), dtype).reshape(shape)


def strings(texts: Iterable[str]) -> Any:
    encoded = [os.fsencode(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded, None)


def text_of(name: str, *arguments: Any) -> str:
    text = Handle(checked(name, *arguments), "free")
    return ctypes.string_at(text.address).decode()


def json_of(name: str, *arguments: Any) -> dict[str, Any]:
    return dict(json.loads(text_of(name, *arguments)))


def picture_of(name: str, handle: Handle) -> bytes:
    size = c_size_t()
    picture = Handle(checked(name, handle, ctypes.byref(size)), "free")
    return ctypes.string_at(picture.address, size.value)


def spell(value: object) -> str:
    """A value as on the command line."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(spell, value))
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)
