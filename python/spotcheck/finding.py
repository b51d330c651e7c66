"""Finding spots, and comparing two results."""

import ctypes
import json
import os
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _pickled
from ._library import Handle, call, checked, json_of, picture_of, spell, text_of, view
from .frames import Dataset, Frame, flags

# SpotcheckSpot and SpotcheckSweepSpot.
SPOT_FIELDS: list[tuple[str, str]] = [
    ("x", "f8"), ("y", "f8"), ("intensity", "f8"), ("d_a", "f8"), ("pixels", "u4"), ("max", "i4"),
]
SWEEP_FIELDS: list[tuple[str, str]] = [*SPOT_FIELDS, ("z", "f8"), ("frames", "u4"), ("panel", "u4")]

Engine = str | Callable[..., Any]


class Finder:
    """An engine with an algorithm and settings, which stays open from frame to frame.

    The engine is "cpu", "cuda", any other side of the command line, or a function. Settings go by the names that
    `spotcheck-cli find --help-settings` lists; None leaves one at its default. With threads=0 it uses all cores.
    """

    def __init__(self, engine: Engine = "cpu", algorithm: str | None = None, threads: int = 0, **settings: object):
        self._arguments = engine, algorithm, threads, settings
        if callable(engine):
            self._function = tempfile.NamedTemporaryFile(prefix="spotcheck-")
            settings = settings | {"options": self._function.name}
            engine = _pickled.side_for(engine, self._function.name)
        self._side = side_text(engine, algorithm, settings)
        self._open()

    def _open(self) -> None:
        self._lock = threading.Lock()
        self._handle = Handle(checked("finder_new", self._side, self._arguments[2]), "finder_free")

    def _use(self, function: Callable[..., Any], name: str, *arguments: Any) -> Any:
        if self._handle.is_inherited:
            self._open()
        with self._lock:
            return function(name, self._handle, *arguments)

    def find(self, frame: Frame | ArrayLike, mask: ArrayLike | None = None) -> "Result":
        frame = as_frame(frame, mask)
        return Result(frame, self._use(checked, "finder_find", frame._handle), self)

    def sweep(self, dataset: Dataset, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """The spots of dataset[start:stop], joined across frames where those are a sweep."""
        frames, count = range(len(dataset))[start:stop], ctypes.c_uint32()
        spots = self._use(checked, "finder_sweep", dataset._handle, frames.start + 1, frames.stop, ctypes.byref(count))
        return view(Handle(spots, "free"), spots, np.dtype(SWEEP_FIELDS), count.value)

    def conform(self) -> dict[str, Any]:
        """Runs generated cases against the reference, and returns what `spotcheck-cli conform --json` prints."""
        return dict(self._use(json_of, "finder_conform"))

    def __reduce__(self) -> tuple[Any, ...]:
        return remake_finder, self._arguments


def remake_finder(engine: Engine, algorithm: str | None, threads: int, settings: dict[str, object]) -> Finder:
    return Finder(engine, algorithm, threads, **settings)


def side_text(engine: str, algorithm: str | None, settings: dict[str, object]) -> bytes:
    named = ({"algorithm": algorithm} | settings).items()
    fields = [f"{key}={spell(value)}".replace(",", "\\,") for key, value in named if value is not None]
    return os.fsencode(",".join([engine, *fields]))


def as_frame(frame: Frame | ArrayLike, mask: ArrayLike | None) -> Frame:
    return frame if isinstance(frame, Frame) and mask is None else Frame(frame, mask)


class Result:
    """What a finder found on a frame. Pickling sends how it was made, so send .spots where that is all you need."""

    def __init__(self, frame: Frame, address: int, maker: "Finder | bytes | tuple[Result, NDArray[Any]]") -> None:
        self.frame = frame
        self._maker = maker
        self._handle = Handle(address, "result_free")

    @property
    def spots(self) -> NDArray[Any]:
        """A structured array, which pandas.DataFrame() takes. Read-only, and not a copy."""
        return view(self._handle, call("result_spots", self._handle), np.dtype(SPOT_FIELDS), len(self))

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """The strong pixels, before resolution limits and spot filters."""
        mask = np.empty(self.frame.shape, bool)
        checked("result_mask", self._handle, mask.ctypes)
        return mask

    @property
    def strong_pixels(self) -> int:
        return int(call("result_strong_pixels", self._handle))

    @property
    def report(self) -> dict[str, Any]:
        """The engine, algorithm, settings and time, as `spotcheck-cli find --json` gives them."""
        return json_of("result_report", self._handle)

    def index(self, cell: str | Sequence[float | str] | None = None) -> dict[str, Any]:
        """The crystal's lattice, as `spotcheck-cli index --json` gives it."""
        return json_of("result_index", self._handle, None if cell is None else spell(cell).encode())

    def __len__(self) -> int:
        return int(call("result_count", self._handle))

    def __reduce__(self) -> tuple[Any, ...]:
        return make_result, (self.frame, self._maker)

    def __repr__(self) -> str:
        return f"<Result of {self.report['label']}: {len(self)} spots, {self.strong_pixels} strong pixels>"

    def _repr_png_(self) -> bytes:
        return picture_of("result_picture", self._handle)


def make_result(frame: Frame, maker: Finder | bytes | tuple[Result, NDArray[Any]]) -> Result:
    if isinstance(maker, Finder):
        return maker.find(frame)
    if isinstance(maker, bytes):
        return Result(frame, checked("frame_find", frame._handle, maker), maker)
    return Result(frame, checked("result_with_mask", maker[0]._handle, maker[1].ctypes), maker)


def find(frame: Frame | ArrayLike, algorithm: str | None = None, engine: Engine = "cpu",
         mask: ArrayLike | None = None, **settings: Any) -> Result:
    """Finds spots, leaving out the pixels where mask is true. The other arguments are those of Finder."""
    if callable(engine) or "threads" in settings:
        return Finder(engine, algorithm, **settings).find(frame, mask)
    return make_result(as_frame(frame, mask), side_text(engine, algorithm, settings))


@dataclass(frozen=True)
class Cause:
    family: str
    level: str
    text: str


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Why two results differ. All but text is as `spotcheck-cli compare --json` gives it."""

    text: str
    cause: Cause | None
    departs: str | None
    ruled_out: list[str]
    findings: list[dict[str, Any]]

    def __repr__(self) -> str:
        return self.text


class RawDiagnosis(ctypes.Structure):
    _fields_ = [(name, ctypes.c_char_p) for name in ("text", "cause", "family", "level", "json")]


class Comparison:
    """Result a against result b."""

    def __init__(self, a: Result, b: Result) -> None:
        self.a, self.b = a, b
        self._handle = Handle(checked("compare", a._handle, b._handle), "comparison_free")
        self.agree: bool = call("comparison_agrees", self._handle)
        self.differing_pixels: int = call("comparison_differing_pixels", self._handle)
        counts: list[int] = [call("comparison_count", self._handle, match) for match in range(4)]
        self.matched, self.changed, self.only_a, self.only_b = counts

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """None if they agree. Working it out can take seconds."""
        if self.agree:
            return None
        handle = Handle(checked("comparison_diagnose", self._handle), "diagnosis_free")
        raw = RawDiagnosis.from_address(handle.address)
        data = json.loads(raw.json)
        cause = data["cause"] and Cause(*(data["cause"][key] for key in ("family", "level", "text")))
        return Diagnosis(raw.text.decode(), cause, data["departs"], data["ruled_out"], data["findings"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, (self.a, self.b)

    def __repr__(self) -> str:
        return text_of("comparison_verdict", self._handle)

    def _repr_png_(self) -> bytes:
        return picture_of("comparison_picture", self._handle)


def compare(a: Result, b: Result | ArrayLike) -> Comparison:
    """Compares two results of one frame. b may be a bare mask of strong pixels, which then has a's settings."""
    if not isinstance(a, Result):
        raise TypeError("a must be a result of find()")
    return Comparison(a, b if isinstance(b, Result) else make_result(a.frame, (a, flags(b, a.frame.shape))))
