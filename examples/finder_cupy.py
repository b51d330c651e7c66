"""The finder of finder_numpy.py on a GPU, with its own time.

    spotcheck --algorithm dispersion --b python:finder_cupy.py:find,timeout=60
"""

from typing import Any

import cupy
import finder_numpy

NAMES: tuple[str, ...] = ("kernel_size", "sigma_background", "sigma_strong", "global_threshold", "gain", "min_local")


def find(pixels: Any, **settings: Any) -> dict[str, Any]:
    on_device = cupy.asarray(pixels)
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    strong = finder_numpy.find(on_device, **{name: settings[name] for name in NAMES}, xp=cupy)
    end.record()
    end.synchronize()
    return {"strong": strong, "kernel_ms": cupy.cuda.get_elapsed_time(start, end)}
