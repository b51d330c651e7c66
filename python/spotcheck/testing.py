"""Assertions for pytest, whose messages say what is wrong with a finder."""

from typing import Any

from numpy.typing import ArrayLike

from .finding import Engine, Finder, Result, as_frame, compare, find
from .frames import Frame


def assert_agree(a: Result, b: Result | ArrayLike) -> None:
    """Fails with the diagnosis unless the two agree, and fails too if they agree on nothing."""
    __tracebackhide__ = True
    comparison = compare(a, b)
    if not comparison.agree:
        raise AssertionError(f"{comparison.diagnosis}\n{comparison}")
    if a.strong_pixels == 0 and len(a) == 0:
        raise AssertionError("Neither side finds a strong pixel, so their agreement proves nothing.")


def assert_finds(engine: Engine, frame: Frame | ArrayLike, algorithm: str | None = None, **settings: Any) -> None:
    """Holds a function, or another engine, to Spotcheck's finder on one frame. The diagnosis may probe it."""
    __tracebackhide__ = True
    frame = as_frame(frame, settings.pop("mask", None))
    assert_agree(find(frame, algorithm, **settings), find(frame, algorithm, engine, **settings))


def assert_conforms(engine: Engine, algorithm: str | None = None, **settings: Any) -> None:
    """The same on conform's generated cases."""
    __tracebackhide__ = True
    failed = [case for case in Finder(engine, algorithm, **settings).conform()["cases"] if case["failure"]]
    causes = [case["diagnosis"]["cause"]["text"] for case in failed if case["diagnosis"] and case["diagnosis"]["cause"]]
    if failed:
        raise AssertionError("\n".join([*dict.fromkeys(causes), *(f"{c['name']}: {c['failure']}" for c in failed)]))
