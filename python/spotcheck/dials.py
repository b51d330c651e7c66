"""Threshold extensions for dials.find_spots. They take DIALS's own settings, and give its very mask."""

import functools
import logging
import os
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .finding import Finder
from .frames import Frame

LOGGER: logging.Logger = logging.getLogger("dials.spotcheck")
LARGEST_KERNEL: int = 50


@functools.cache
def kept_finder(engine: str, algorithm: str, threads: int, **settings: object) -> Finder:
    """DIALS makes an extension anew for each batch of frames, and opening a GPU takes long."""
    return Finder(engine, algorithm, threads, **settings)


@functools.cache
def warn_once(reason: str) -> None:
    LOGGER.warning("Spotcheck leaves the threshold to DIALS's own code, because %s.", reason)


def whole_frame(values: NDArray[np.float64], valid: NDArray[np.bool_]) -> Frame | None:
    """DIALS hands over doubles, whatever they hold."""
    with np.errstate(invalid="ignore"):
        counts = values.astype(np.int32)
    return None if ((counts != values) & valid).any() else Frame(counts, ~valid)


# DIALS reads each docstring as it starts, and fails without one.
class Dispersion:
    """The dispersion threshold, computed by Spotcheck."""

    name: ClassVar[str] = "spotcheck_dispersion"
    algorithm: ClassVar[str] = "dispersion"

    @staticmethod
    def phil() -> Any:
        from libtbx.phil import parse

        return parse('engine = cpu\n.type = str\n.help = "Where Spotcheck runs: cpu, cuda or cuda:N"')

    def __init__(self, params: Any) -> None:
        self.params = params

    def leave_to_dials(self, image: Any, mask: Any, **context: Any) -> Any:
        from dials.extensions import SpotFinderThreshold

        own = SpotFinderThreshold.load(self.algorithm.replace("-", "_"))
        return own(self.params).compute_threshold(image, mask, **context)

    def compute_threshold(self, image: Any, mask: Any, **context: Any) -> Any:
        import libtbx
        from dxtbx import flumpy

        threshold = self.params.spotfinder.threshold
        wanted = threshold.dispersion
        across, down = wanted.kernel_size
        # That sets the number from the first image.
        if wanted.global_threshold is libtbx.Auto:
            return self.leave_to_dials(image, mask, **context)
        if across != down or not 1 <= across <= LARGEST_KERNEL:
            warn_once(f"its kernels are square, and of at most {LARGEST_KERNEL}")
            return self.leave_to_dials(image, mask, **context)
        frame = whole_frame(flumpy.to_numpy(image), flumpy.to_numpy(mask))
        if frame is None:
            warn_once("the corrected pixels are not whole numbers")
            return self.leave_to_dials(image, mask, **context)
        processes = self.params.spotfinder.mp.nproc
        threads = max(len(os.sched_getaffinity(0)) // processes, 1) if isinstance(processes, int) else 1
        finder = kept_finder(
            getattr(threshold, self.name).engine, self.algorithm, threads, kernel_size=across, gain=wanted.gain,
            sigma_background=wanted.sigma_background, sigma_strong=wanted.sigma_strong,
            min_local=max(wanted.min_local, 0), global_threshold=wanted.global_threshold)
        return flumpy.from_numpy(finder.find(frame).mask)


class DispersionExtended(Dispersion):
    """The extended dispersion threshold, computed by Spotcheck."""

    name: ClassVar[str] = "spotcheck_dispersion_extended"
    algorithm: ClassVar[str] = "dispersion-extended"
