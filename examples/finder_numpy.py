"""The dispersion finder in NumPy.

    spotcheck --algorithm dispersion --b python:finder_numpy.py:find
"""

from typing import Any

import numpy as np

LIMIT: int = 1 << 24
SATURATED: int = 2**31 - 1


def window_sums(values: Any, reach: int, xp: Any) -> Any:
    side = 2 * reach + 1
    table = xp.pad(values, (reach + 1, reach)).cumsum(0).cumsum(1)
    return table[side:, side:] - table[:-side, side:] - table[side:, :-side] + table[:-side, :-side]


def find(pixels: Any, kernel_size: int, sigma_background: float, sigma_strong: float, global_threshold: float,
         gain: float, min_local: int, xp: Any = np) -> Any:
    """Gets the settings that it names. A pixel past the limit is tested, but is in no sum."""
    values = pixels.astype(xp.int64)
    valid = (values > -LIMIT) & (values != SATURATED)
    summed = valid & (values < LIMIT)
    counts = xp.where(summed, values, 0)
    n, s, q = (window_sums(each, kernel_size, xp) for each in (summed.astype(xp.int64), counts, counts * counts))
    enough = n >= (min_local or (2 * kernel_size + 1) ** 2)
    dispersed = n * q - s * s > gain * s * (n - 1 + sigma_background * xp.sqrt(2 * xp.maximum(n - 1, 0)))
    bright = n * values - s > sigma_strong * xp.sqrt(gain * xp.maximum(s, 0) * n)
    return valid & enough & (s >= 0) & (values > global_threshold) & dispersed & bright
