"""The process that a Python side runs in: plugin-host.c's twin, for any interpreter that has NumPy.

Its argument is MODULE_OR_FILE:FUNCTION. The record is that of run/plugin/protocol.h.
"""

import ctypes
import importlib
import inspect
import math
import mmap
import os
import pickle
import select
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable
from ctypes import c_char, c_double, c_int32, c_int64, c_uint32, c_uint64
from typing import Any

SOCKET, MEMORY = 3, 4
FIND: bytes = b"\0"
FAILED, DONE = 0, 1
UNWATCHED: int = 2**32 - 1
MOST_FRAMES_SHOWN: int = 6


class Setting(ctypes.Structure):
    _fields_ = [("name", c_char * 32), ("value", c_double)]


class Sums(ctypes.Structure):
    _fields_ = [("n", c_int64), ("sum", c_int64), ("squares", c_int64), ("is_filled", c_uint32)]


class Record(ctypes.Structure):
    _fields_ = [
        *((name, c_uint32) for name in ("width", "height", "n_settings", "watched_x", "watched_y")),
        ("pixels_offset", c_uint64), ("mask_offsets", c_uint64 * 2),
        ("algorithm", c_char * 32), ("options", c_char * 1024), ("settings", Setting * 36),
        ("status", c_int32),
        *((name, c_uint32) for name in ("version", "has_first_pass", "waves", "block", "tile_height")),
        ("ms", c_double), ("kernel_ms", c_double), ("sums", Sums * 2), ("error", c_char * 4096),
    ]


def load(target: str, options: bytes) -> Callable[..., Any]:
    source, name = target.rsplit(":", 1)
    # A function that the package spotcheck was given.
    if target == "spotcheck:function":
        with open(options, "rb") as file:
            sys.path[:] = pickle.load(file)
            return pickle.load(file)  # type: ignore[no-any-return]
    sys.path[0] = os.path.dirname(os.path.abspath(source))
    if source.endswith(".py"):
        # From its text: a cached one can miss a change made within the same second.
        module = types.ModuleType(os.path.basename(source).removesuffix(".py"))
        module.__file__ = source
        sys.modules.setdefault(module.__name__, module)
        with open(source, "rb") as text:
            exec(compile(text.read(), source, "exec"), vars(module))
    else:
        module = importlib.import_module(source)
    return getattr(module, name)  # type: ignore[no-any-return]


def arguments_for(function: Callable[..., Any], record: Record, pixels: Any) -> dict[str, Any]:
    """Those that it names. One that takes any gets all the settings."""
    settings: dict[str, Any] = {
        setting.name.decode(): int(setting.value) if setting.value.is_integer() else setting.value
        for setting in record.settings[: record.n_settings] if not math.isnan(setting.value)
    } | {"algorithm": record.algorithm.decode(), "options": os.fsdecode(record.options)}
    extras: dict[str, Callable[[], Any]] = {
        "settings": lambda: settings,
        "masked": lambda: pixels == -(2**31),
        "saturated": lambda: pixels == 2**31 - 1,
        "watched": lambda: None if record.watched_x == UNWATCHED else (record.watched_x, record.watched_y),
    }
    parameters = list(inspect.signature(function).parameters.values())[1:]
    names = {parameter.name for parameter in parameters if parameter.kind != parameter.VAR_KEYWORD}
    record.version = 2 if "watched" in names else 1
    return ({name: value for name, value in settings.items() if name in names or len(names) < len(parameters)}
            | {name: make() for name, make in extras.items() if name in names})


def serve(function: Callable[..., Any], record: Record) -> None:
    import numpy as np

    memory = mmap.mmap(MEMORY, 0)
    shape = (record.height, record.width)
    pixels: Any = np.ndarray(shape, np.int32, memoryview(memory).toreadonly(), record.pixels_offset)
    arguments = arguments_for(function, record, pixels)
    start = time.perf_counter()
    answer = function(pixels, **arguments)
    answer = dict(answer) if isinstance(answer, dict) else {"strong": answer}
    for name, offset in zip(("strong", "first_pass"), record.mask_offsets, strict=True):
        mask = answer.pop(name, None)
        if mask is None and name == "first_pass":
            continue
        mask = np.ma.filled(mask.get() if hasattr(mask, "__cuda_array_interface__") else mask, False)  # type: ignore[no-untyped-call, unused-ignore]
        if mask.shape != shape:
            raise ValueError(f"{name} must be a mask of the shape {shape}, not {mask.dtype} of {mask.shape}")
        np.not_equal(mask, 0, out=np.ndarray(shape, bool, memory, offset))
        record.has_first_pass = name == "first_pass"
    record.ms = (time.perf_counter() - start) * 1e3
    for index, sums in enumerate(answer.pop("sums", ())):
        record.sums[index] = Sums(*map(int, sums), 1)
    for name in ("waves", "block", "tile_height", "kernel_ms"):
        setattr(record, name, answer.pop(name, 0))
    if answer:
        raise ValueError(f"the result has the unknown keys {list(answer)}")


def describe(error: BaseException) -> str:
    """The traceback on one line, from the innermost call outwards."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if frame.filename != __file__ and "importlib" not in frame.filename]
    places = [f"{os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}" for frame in reversed(frames)]
    text = f"{type(error).__name__}: {error}" + (f" ({' < '.join(places[:MOST_FRAMES_SHOWN])})" if places else "")
    return " ".join(text.split())


def watch_parent() -> None:
    """A hung function must not outlive Spotcheck."""
    watcher = select.poll()
    watcher.register(SOCKET, select.POLLRDHUP)
    watcher.poll()
    os._exit(0)


def main() -> None:
    record = Record.from_buffer(mmap.mmap(MEMORY, ctypes.sizeof(Record)))
    function: Callable[..., Any] | None = None
    # What it prints must not end up in Spotcheck's JSON.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=watch_parent, daemon=True).start()
    while os.read(SOCKET, 1) == FIND:
        try:
            function = function or load(sys.argv[1], record.options)
            # Any time tells a function that failed from one that could not be loaded.
            record.ms = 1
            serve(function, record)
            record.status = DONE
        except Exception as error:
            record.status = FAILED
            record.error = describe(error)[:1000].encode(errors="replace")
        os.write(SOCKET, FIND)


if __name__ == "__main__":
    main()
