import json
import multiprocessing
import os
import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import spotcheck
from spotcheck import dials
from spotcheck.testing import assert_agree, assert_conforms, assert_finds

ROOT = Path(__file__).parents[2]
EXAMPLE = f"python:{ROOT}/examples/finder_numpy.py:find"
DATA = spotcheck.open("demo:crystal")


def cli(status, *arguments, cwd=None):
    program = Path(os.environ["G_TEST_BUILDDIR"], "../app/spotcheck-cli")
    run = subprocess.run([program, *arguments], capture_output=True, text=True, cwd=cwd)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout + run.stderr


def two_spots():
    pixels = np.random.default_rng(1).poisson(3, (90, 120)).astype(np.int32)
    pixels[20:22, 30:32] = pixels[60:62, 80:82] = 100
    return pixels


def test_manual():
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)), {})


def test_spots_are_the_command_lines():
    listed = json.loads(cli(0, "find", "demo:crystal", "--frame", "60", "--json"))["spots"]
    spots = spotcheck.find(DATA[-1]).spots
    assert len(spots) > 500
    assert [tuple(spot[name] for name in spots.dtype.names) for spot in listed] == spots.tolist()


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", ">f8"])
def test_types_and_layouts(dtype):
    pixels = two_spots().astype(dtype)
    for array in pixels, np.asfortranarray(pixels), np.repeat(pixels, 2, 1)[:, ::2]:
        assert spotcheck.find(array).spots[["x", "y"]].tolist() == [(30.5, 20.5), (80.5, 60.5)]


def test_masks_and_geometry():
    top = np.zeros((90, 120), bool)
    top[:40] = True
    frame = spotcheck.Frame(two_spots(), wavelength=1, distance=100, pixel_size=1, beam_x=81, beam_y=11)
    for result in (spotcheck.find(np.ma.array(two_spots(), mask=top)), spotcheck.find(two_spots(), mask=top),
                   spotcheck.find(np.where(top, np.nan, two_spots())), spotcheck.find(frame, mask=top)):
        assert result.spots["y"].tolist() == [60.5]
    assert result.spots["d_a"][0] == pytest.approx(0.5 / np.sin(np.arctan(0.5) / 2))
    assert frame.geometry["beam_x"] == 81


def test_arrays_outlive_their_owners():
    pixels, spots = spotcheck.Frame(two_spots()).pixels, spotcheck.find(two_spots()).spots
    spotcheck.find(np.zeros((90, 120)))
    assert pixels[20, 30] == 100 and spots["max"].tolist() == [100, 100]
    assert not pixels.flags.writeable and not pixels.flags.owndata


def test_errors():
    for attempt, message in [(lambda: spotcheck.open("/no/such.h5"), "/no/such.h5"),
                             (lambda: spotcheck.open("demo:short", wavelenth=1), "wavelength"),
                             (lambda: spotcheck.find(two_spots(), snrr=1), "snr"),
                             (lambda: spotcheck.find(np.zeros((0, 5))), "no pixels"),
                             (lambda: spotcheck.compare(spotcheck.find(DATA[0]), spotcheck.find(DATA[1])),
                              "same frame")]:
        with pytest.raises(spotcheck.Error, match=message):
            attempt()
    with pytest.raises(IndexError):
        DATA[60]
    with pytest.raises(ValueError, match="shape"):
        spotcheck.find(two_spots(), mask=np.zeros((3, 3)))
    with pytest.raises(AssertionError, match="proves nothing"):
        assert_agree(spotcheck.find(np.zeros((40, 40))), np.zeros((40, 40)))


def count_spots(dataset, index):
    return len(spotcheck.find(dataset[index]))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(method):
    first = count_spots(DATA, 0)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap(count_spots, [(DATA, 0)] * 2) == [first, first] == [829, 829]


def test_pickles_and_pictures():
    result = spotcheck.Finder(snr=3).find(spotcheck.Frame(two_spots() + 0.25, saturation=50))
    comparison = pickle.loads(pickle.dumps(spotcheck.compare(result, result.mask)))
    assert comparison.agree and comparison.matched == 2 and comparison.a.frame.saturated.sum() == 8
    assert result._repr_png_()[1:4] == comparison._repr_png_()[1:4] == b"PNG"


def test_example_conforms():
    assert "agree: " in cli(0, "compare", "demo:crystal", "--algorithm", "dispersion", "--b", EXAMPLE)
    assert_conforms(EXAMPLE, "dispersion")


def test_function_is_probed():
    def shifted(pixels, count_threshold):
        return np.roll(pixels > count_threshold, 2, 1)

    with pytest.raises(AssertionError, match=r"shifted by \+2 in x.*\n.*confirmed"):
        assert_finds(shifted, DATA[0], snr=0, count_threshold=50)
    with pytest.raises(AssertionError, match="sparse"):
        assert_conforms(lambda pixels: pixels > 5, "adaptive")


def test_side_on_the_command_line(tmp_path):
    (tmp_path / "mine.py").write_text("def broken(p):\n    print('{')\n    return 1 / 0\n"
                                      "def lax(p):\n    return p > 5\n")
    text = cli(2, "compare", "demo:short", "--b", "python:mine:broken", cwd=tmp_path)
    assert "side B failed" in text and "ZeroDivisionError: division by zero (mine.py:3 in broken)" in text
    assert "FUNCTION" in cli(2, "find", "demo:short", "--engine", "python:mine.py", cwd=tmp_path)
    cli(0, "shrink", "demo:short", "--b", "python:mine.py:lax", "-o", "case.h5", cwd=tmp_path)
    assert "unasked" in cli(2, "compare", "case.h5", cwd=tmp_path)
    (tmp_path / "suite.json").write_text('{"datasets": ["demo:short"], "b": "python:mine.py:lax"}')
    assert "unasked" in cli(2, "battery", "suite.json", cwd=tmp_path)
    assert "1 failed" in cli(1, "battery", "suite.json", "--b", "python:mine.py:lax", cwd=tmp_path)


def test_dials_can_list_the_extensions():
    named = re.findall(r'(\w+) = "spotcheck.dials:(\w+)"', (ROOT / "pyproject.toml").read_text())
    assert len(named) == 2
    for name, extension in named:
        assert getattr(dials, extension).name == name and "Spotcheck" in getattr(dials, extension).__doc__


def test_dials_doubles_count_as_whole():
    values, valid = two_spots().astype(float), np.ones((90, 120), bool)
    values[0, 0], valid[0, 0] = np.nan, False
    assert len(spotcheck.find(dials.whole_frame(values, valid))) == 2
    assert dials.whole_frame(values + 0.5, valid) is None
