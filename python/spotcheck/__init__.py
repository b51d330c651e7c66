"""Opens detector data, finds spots, and says where and why two finders differ.

    frame = spotcheck.open("run_master.h5")[0]
    a = spotcheck.find(frame, algorithm="dispersion", sigma_strong=4)
    b = spotcheck.find(frame, algorithm="dispersion", sigma_strong=4, engine="cuda")
    spotcheck.compare(a, b).agree
"""

from ._library import Error, version
from .finding import Cause, Comparison, Diagnosis, Finder, Result, compare, find
from .frames import MASKED, SATURATED, Dataset, Frame, open

__version__: str = version()
__all__ = [
    "MASKED", "SATURATED", "Cause", "Comparison", "Dataset", "Diagnosis", "Error", "Finder", "Frame", "Result",
    "compare", "find", "open",
]
