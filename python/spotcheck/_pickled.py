"""Takes any function, also a closure or one from a notebook, to the process that runs a side."""

import pickle
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle


def side_for(function: Callable[..., Any], path: str) -> str:
    """The engine that runs function, given path as its options."""
    with open(path, "wb") as file:
        pickle.dump(sys.path, file)
        cloudpickle.dump(function, file)
    # The host knows this name, and unpickles the file.
    return "python:spotcheck:function"
