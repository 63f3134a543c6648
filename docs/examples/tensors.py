#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""This program turns a video into a model's input, and maps a box back onto each frame.

Usage: tensors.py VIDEO

It needs GStreamer 1.20 or later. With gst-python (Debian's python3-gst-1.0), NumPy reads the
element's own memory. Without it, PyGObject copies each tensor once.
"""

import contextlib
import sys
from collections.abc import Iterator
from typing import Optional

import gi
import numpy as np
import numpy.typing as npt

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Tensor = npt.NDArray[np.float32]
Box = tuple[float, float, float, float]  # These are the left, top, right and bottom edges.


def samples(path: str) -> Iterator[Gst.Sample]:
    """Yield a tensor for each frame of the video."""
    pipeline = Gst.parse_launch(
        "filesrc name=file ! decodebin ! cltensor width=640 height=640 video-direction=auto ! "
        "appsink name=sink sync=false max-buffers=2")
    pipeline.get_by_name("file").set_property("location", path)
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            sample = sink.emit("try-pull-sample", Gst.SECOND // 10)
            if sample:
                yield sample
            elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


@contextlib.contextmanager
def mapped(sample: Gst.Sample) -> Iterator[Tensor]:
    """Give the tensor as a read-only array. It is valid only inside the `with` block."""
    caps = sample.get_caps().get_structure(0)
    # The caps have the innermost dimension first, and NumPy has it last.
    shape = [int(length) for length in reversed(caps.get_string("dimensions").split(":"))]
    buffer = sample.get_buffer()
    ok, memory = buffer.map(Gst.MapFlags.READ)
    if not ok:
        sys.exit("The tensor cannot be mapped")
    try:
        yield np.ndarray(shape, caps.get_string("types"), memory.data)
    finally:
        buffer.unmap(memory)


def find_bright_box(tensor: Tensor) -> Optional[Box]:
    """Return the box around all bright pixels. Your model goes here."""
    rows, columns = np.nonzero(tensor[0].min(axis=0) > 0.5)
    if rows.size == 0:
        return None
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def to_input(buffer: Gst.Buffer, box: Box) -> Box:
    """Map a box from the tensor's pixels to the frame's."""
    meta = buffer.get_custom_meta("GstClVideoTensorMeta").get_structure()
    a, b, c, d, e, f = (meta.get_value(name) for name in "abcdef")
    corners = (box[:2], box[2:])
    # A turn or a flip can swap the corners.
    left, right = sorted(a * u + b * v + c for u, v in corners)
    top, bottom = sorted(d * u + e * v + f for u, v in corners)
    return left, top, right, bottom


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Gst.init(None)
    for frame, sample in enumerate(samples(sys.argv[1])):
        with mapped(sample) as tensor:
            box = find_bright_box(tensor)
        if box:
            edges = to_input(sample.get_buffer(), box)
            print(f"frame {frame}:", *(f"{edge:.1f}" for edge in edges))


if __name__ == "__main__":
    main()
