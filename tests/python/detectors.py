"""Stand-ins for detectors, on 127.0.0.1. They share no code with Spotcheck."""

import contextlib
import ctypes
import http.server
import json
import struct
import threading

import cbor2
import numpy as np
import zmq

TAGS = {"u1": 64, "u2": 69, "u4": 70, "i1": 72, "i2": 77, "i4": 78, "f4": 85}
LZ4 = ctypes.CDLL("liblz4.so.1")
ZSTD = ctypes.CDLL("libzstd.so.1")


def squeezed(data, codec):
    room = ctypes.create_string_buffer(2 * len(data) + 256)
    if codec == "bszstd":
        size = ZSTD.ZSTD_compress(room, len(room), data, len(data), 1)
    else:
        size = LZ4.LZ4_compress_default(data, room, len(data), len(room))
    return struct.pack(">I", size) + room.raw[:size]


def chunk(pixels, codec):
    flat = pixels.ravel()
    head = struct.pack(">QI", flat.nbytes, 8192)
    whole = flat.size if codec == "lz4" else flat.size - flat.size % 8
    blocks = np.split(flat[:whole], range(8192 // flat.itemsize, whole, 8192 // flat.itemsize))
    if codec != "lz4":
        planes = range(8 * flat.itemsize)
        blocks = [np.packbits([(block >> bit) & 1 for bit in planes], bitorder="little") for block in blocks]
    return head + b"".join(squeezed(block.tobytes(), codec) for block in blocks) + flat[whole:].tobytes()


def array(pixels, codec="bslz4", shape=None):
    content = cbor2.CBORTag(56500, [codec, pixels.itemsize, chunk(pixels, codec)]) if codec else pixels.tobytes()
    return cbor2.CBORTag(40, [shape or list(pixels.shape), cbor2.CBORTag(TAGS[pixels.dtype.str[1:]], content)])


def message(kind, series=1, **members):
    return b"\xd9\xd9\xf7" + cbor2.dumps(
        {"type": kind, "series_id": series, "series_unique_id": f"s{series}", **members}
    )


def start(series=1, **members):
    geometry = {
        "beam_center_x": 100.5,
        "beam_center_y": 80,
        "pixel_size_x": 75e-6,
        "pixel_size_y": 75e-6,
        "detector_translation": [0.0, 0.0, -0.125],
        "incident_energy": 12398.419843320026,
    }
    return message("start", series, **geometry, **members)


def image(number, pixels, series=1, codec="bslz4", **members):
    return message("image", series, image_id=number, data={"one": array(pixels, codec)}, **members)


class Stream:
    """Sends to the first client, then closes."""

    def __init__(self, messages, kind="sub", port="*"):
        self.context = zmq.Context()
        self.socket = self.context.socket(zmq.XPUB if kind == "sub" else zmq.PUSH)
        self.socket.linger = self.socket.sndtimeo = self.socket.rcvtimeo = 30_000
        self.socket.bind(f"tcp://127.0.0.1:{port}")
        self.address = f"{kind}+{self.socket.last_endpoint.decode()}"
        self.thread = threading.Thread(target=self.send, args=(messages, kind), daemon=True)
        self.thread.start()

    def send(self, messages, kind):
        if kind == "sub":
            self.socket.recv()
        for each in messages:
            self.socket.send(each)
        self.context.destroy()


def tiff(pixels, series, number):
    """With DECTRIS's private directory, which here has no geometry."""
    rows, columns = pixels.shape
    end = 8 + pixels.nbytes

    def directory(values):
        return (
            struct.pack("<H", len(values))
            + b"".join(struct.pack("<HHII", tag, 4, 1, n) for tag, n in values.items())
            + bytes(4)
        )

    private = directory({2: series, 3: number})
    usual = {256: columns, 257: rows, 258: 8 * pixels.itemsize, 259: 1, 262: 1, 273: 8, 278: rows, 279: pixels.nbytes}
    return (
        b"II*\0" + struct.pack("<I", end + len(private)) + pixels.tobytes() + private + directory({**usual, 51192: end})
    )


@contextlib.contextmanager
def monitor(images, config):
    """Gives its address, and the list of the requests that it gets."""
    requests = []
    waiting = list(images)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            key = self.path.rpartition("/")[2]
            status, body = 404, b""
            if key.startswith("monitor"):
                status, body = (200, waiting.pop(0)) if waiting else (408, b"")
            elif key in config:
                status, body = 200, json.dumps({"value": config[key]}).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_request(self, *_):
            requests.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"simplon://127.0.0.1:{server.server_port}", requests
        server.shutdown()
