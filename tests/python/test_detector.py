"""The command line on live sources."""

import json
import os
import subprocess
import time

import cbor2
import numpy as np
import pytest
import zmq
from detectors import Stream, array, image, message, monitor, start, tiff

CLI = os.path.join(os.environ["G_TEST_BUILDDIR"], "..", "app", "spotcheck-cli")
FINDER = ["--algorithm", "dispersion"]


def place(number):
    return 20 + 15 * (number % 12), 20 + 15 * (number // 12)


def frame(spots, kind="u2"):
    """Each spot is stronger than the one before. The size is no multiple of 8, and spans several blocks."""
    pixels = np.ones((171, 203), kind)
    for number in range(spots):
        x, y = place(number)
        pixels[y - 1 : y + 2, x - 1 : x + 2] = 60 + number
    return pixels


def run(*arguments):
    return subprocess.run([CLI, *map(str, arguments)], capture_output=True, text=True, timeout=120, check=False)


def result(*arguments, status=0):
    done = run(*arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def scan(messages, *arguments, status=0):
    return result("scan", Stream(messages).address, *FINDER, *arguments, status=status)


def counts(report):
    return {each["frame"]: each["spots"] for each in report["frames"]}


@pytest.mark.parametrize("engine", ["cpu", "emulated"])
@pytest.mark.parametrize(
    "kind, codec",
    [
        ("u1", "bslz4"),
        ("u2", "bslz4"),
        ("u4", "bslz4"),
        ("i2", "bszstd"),
        ("i4", "bslz4"),
        ("u2", "lz4"),
        ("f4", None),
    ],
)
def test_every_type_and_compression(kind, codec, engine):
    first = frame(5, kind)
    if kind != "f4":
        first[18:23, 18:23] = np.iinfo(kind).max if kind[0] == "u" else np.iinfo(kind).min
    mask = np.zeros(first.shape, "u4")
    mask[18:23, 33:38] = 1 << 31
    opening = start(pixel_mask={"one": array(mask)}, magic_number=1)
    report = scan(
        [opening, image(0, first, codec=codec), image(1, frame(30, kind), codec=codec), message("end")], "--a", engine
    )
    assert counts(report) == {1: 4 if kind == "f4" else 3, 2: 29}
    assert (report["ended"], report["joined_late"], report["bad_messages"]) == (True, False, 0)


def test_a_stream_gives_the_spots_of_its_file(tmp_path):
    pixels = frame(40) + np.random.default_rng(1).poisson(2, (171, 203)).astype("u2")
    (tmp_path / "frame.tif").write_bytes(tiff(pixels, 1, 0))
    expected = result("find", tmp_path / "frame.tif", *FINDER)["spots"]
    assert len(expected) >= 40
    assert result("find", Stream([image(0, pixels)]).address, *FINDER)["spots"] == expected


def test_geometry_and_channels():
    both = message("image", image_id=0, data={"low": array(frame(2)), "high": array(frame(7))})
    messages = [start(channels=["low", "high"], saturation_value=900), both]
    facts = result("info", Stream(messages).address)
    assert [facts[key] for key in ("distance_mm", "beam_x_px", "beam_y_px", "saturation_value")] == [
        125,
        100.5,
        80,
        900,
    ]
    assert facts["wavelength_a"] == pytest.approx(1)
    for channel, spots in [("low", 2), ("high", 7), ("2", 7)]:
        assert len(result("find", Stream(messages).address, *FINDER, "--channel", channel)["spots"]) == spots
    assert "only low, high" in run("find", Stream(messages).address, "--channel", "other").stderr


def test_another_series_start_is_never_applied():
    facts = result("info", Stream([start(1), image(4, frame(1), series=2)]).address)
    assert facts["distance_mm"] is None


def test_joining_late_with_gaps_and_disorder(tmp_path):
    images = [image(number, frame(number)) for number in (5, 8, 6, 11)]
    report = scan([message("end", 9), *images, image(0, frame(1), series=2)], "-o", tmp_path / "scan.h5")
    assert counts(report) == {6: 5, 7: 6, 9: 8, 12: 11}
    assert [report[key] for key in ("joined_late", "ended", "missing", "out_of_order")] == [True, False, 3, 1]
    assert "cannot be resumed" in run("scan", "demo:live", "-o", tmp_path / "scan.h5").stderr


def test_bad_messages_are_counted_and_skipped():
    good = image(1, frame(3))
    column_major = array(frame(1))
    column_major.tag = 1040
    bad = [
        b"",
        b"{}",
        good[:-9],
        b"\x81" * 100_000,
        b"\x9b" + b"\xff" * 8,
        b"\x5b" + b"\xff" * 8,
        b"\xa1\xff",
        message("weather"),
        message("image", image_id=0),
        image(2**40, frame(1)),
        message("image", image_id=0, data={"one": array(frame(1), shape=[16000, 16000])}),
        message("image", image_id=0, data={"one": array(frame(1), None, shape=[171, 204])}),
        message("image", image_id=0, data={"one": column_major}),
    ]
    report = scan([start(), *bad, message("calibration"), good, message("end")])
    assert (counts(report), report["bad_messages"]) == ({2: 3}, len(bad))


def test_indefinite_lengths_and_unknown_tags():
    pixels = frame(4).tobytes()
    pieces = b"\x5f" + cbor2.dumps(pixels[:1001]) + cbor2.dumps(pixels[1001:]) + b"\xff"
    data = b"\xbf\x61a\xd8\x28\x9f" + cbor2.dumps([171, 203]) + b"\xd8\x45" + pieces + b"\xff\xff"
    loose = b"\xbf\x64type\x7f\x62im\x63age\xff\x63new\xc9\xf9\x3c\x00\x64data" + data + b"\xff"
    assert counts(scan([loose, cbor2.dumps({"type": "end"})])) == {1: 4}


def test_pull_needs_consent():
    with zmq.Context() as context, context.socket(zmq.PUSH) as detector:
        address = f"127.0.0.1:{detector.bind_to_random_port('tcp://127.0.0.1')}"
        with detector.get_monitor_socket(zmq.EVENT_ACCEPTED) as visits:
            for command in ("scan", "find", "info"):
                refusal = run(command, "pull+tcp://" + address)
                assert refusal.returncode == 2 and "--take-frames" in refusal.stderr
            assert "sub+tcp://HOST:PORT" in run("scan", "tcp://" + address, "--take-frames").stderr
            assert visits.poll(100) == 0
            detector.disable_monitor()
        assert "not as this kind of socket" in run("scan", "sub+tcp://" + address, "--idle", 1).stderr
    taken = Stream([start(), image(0, frame(2)), message("end")], "pull")
    assert counts(result("scan", taken.address, "--take-frames", *FINDER)) == {1: 2}


def test_lines_come_at_once_and_a_source_may_return():
    first = Stream([start(), image(0, frame(2))])
    with subprocess.Popen(
        [CLI, "scan", first.address, "--lines", *FINDER], stdout=subprocess.PIPE, text=True
    ) as process:
        assert json.loads(process.stdout.readline())["spots"] == 2
        first.thread.join()
        time.sleep(0.2)
        Stream([image(1, frame(12)), message("end")], port=first.address.rpartition(":")[2])
        assert [(line["frame"], line["hit"]) for line in map(json.loads, process.stdout)] == [(2, True)]
    assert process.returncode == 0


def test_a_lost_source_is_an_error_that_keeps_the_records():
    done = run("scan", Stream([start(), image(0, frame(2))]).address, *FINDER, "--idle", 2, "--json")
    assert done.returncode == 2 and "the source has gone" in done.stderr
    assert counts(json.loads(done.stdout)) == {1: 2}


@pytest.mark.parametrize("layout", ["maps", "flat"])
def test_the_receivers_spots(layout):
    def listed(numbers):
        spots = [{"x": place(n)[0], "y": place(n)[1], "I": 3 * (59 + n), "indexed": False} for n in numbers]
        return spots if layout == "maps" else [spot[key] for spot in spots for key in ("x", "y", "I")]

    lists = [range(10, 30), [*range(9, 25), *range(26, 30)], range(15, 30)]
    images = [image(number, frame(30), spots=listed(each)) for number, each in enumerate(lists)]
    report = scan([start(max_spot_count=20), *images, message("end")], "--b", "receiver", status=1)
    assert [(each["matched"], each["only_a"]) for each in report["frames"]] == [(20, 0), (20, 1), (15, 15)]


def test_a_stream_without_spots_does_not_agree():
    report = scan([image(0, frame(3)), message("end")], "--b", "receiver", status=2)
    assert "no spots came" in report["frames"][0]["error"]


def test_the_monitor():
    config = {
        "mode": "enabled",
        "wavelength": 0.9,
        "detector_distance": 0.2,
        "x_pixel_size": 75e-6,
        "y_pixel_size": 75e-6,
    }
    first = tiff(frame(3, "u4"), 7, 0)
    images = [first, first, b"<html>", tiff(frame(6, "u4"), 7, 4), tiff(frame(1, "u4"), 8, 0)]
    with monitor(images, config) as (address, requests):
        report = result("scan", address, *FINDER)
    assert (counts(report), report["received"], report["bad_messages"]) == ({1: 3, 5: 6}, 2, 1)
    assert all(line.startswith("GET ") and "next" not in line for line in requests)
    with monitor([first], config) as (address, _):
        assert result("info", address)["distance_mm"] == 200


def test_a_disabled_monitor_is_left_alone():
    with monitor([], {"mode": "disabled"}) as (address, requests):
        assert "not “enabled”" in run("scan", address, "--idle", 1).stderr
    assert set(requests) == {"GET /monitor/api/1.8.0/config/mode HTTP/1.1"}


def test_the_demo():
    assert (
        result("find", "demo:live", "--frame", 2)["spots"]
        == result("find", "demo:crystal", "--frame", 2)["spots"]
        != []
    )
