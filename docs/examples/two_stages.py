#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""This program finds people in a video, and names the colour in the middle of each box.

Usage: two_stages.py VIDEO [X Y WIDTH HEIGHT]

With a box, it attaches that to each frame, in place of the detector's. It needs GStreamer 1.20 or
later, and copies no frame. With gst-python (python3-gst-1.0), NumPy also reads each batch in place.
"""

import sys
import warnings

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0"})
from gi.repository import Gst, GstVideo  # noqa: E402

warnings.filterwarnings("ignore", ".*ValueArray")  # Without gst-python, only that reads an array.
COLORS = {"black": (25, 25, 30), "grey": (110, 110, 110), "white": (200, 200, 200),
          "red": (140, 50, 50), "green": (65, 90, 35), "blue": (50, 70, 130)}


def attach(pad: Gst.Pad, info: Gst.PadProbeInfo, box: list[int]) -> Gst.PadProbeReturn:
    """Add a box to a frame. Python can change only a copy, which shares the frame's pixels."""
    frame, parts = info.get_buffer(), Gst.BufferCopyFlags
    copy = frame.copy_region(parts.FLAGS | parts.TIMESTAMPS | parts.META | parts.MEMORY,
                             0, frame.get_size())
    GstVideo.buffer_add_video_region_of_interest_meta(copy, "own", *box).id = 1
    pad.get_peer().chain(copy)
    return Gst.PadProbeReturn.DROP


def report(batch: Gst.Buffer) -> None:
    """Print a result for each slot that is in use. Your model takes the place of the mean."""
    slots = batch.get_custom_meta("GstClVideoTensorMeta").get_structure().get_array("slots")[1]
    memory = batch.map(Gst.MapFlags.READ)[1]
    means = np.ndarray((32, 128, 64, 3), "uint8", memory.data)[:, 32:64, 24:40].mean(axis=(1, 2))
    batch.unmap(memory)
    for index, mean in enumerate(means[:slots.n_values]):
        slot = slots.get_nth(index)
        color = min(COLORS, key=lambda name: float(np.linalg.norm(mean - COLORS[name])))
        box = [slot.get_value(name) for name in ("x", "y", "width", "height")]
        print(f"{batch.pts / Gst.SECOND:.1f} s:", slot.get_value("label"), *box, color)


if len(sys.argv) not in (2, 6):
    sys.exit(__doc__)
own_box = [int(word) for word in sys.argv[2:]]
Gst.init(None)
pipeline = Gst.parse_launch(
    f"filesrc name=file ! decodebin ! {'identity' if own_box else 'clhogdetect'} name=first ! "
    "cltensor source=regions batch=32 width=64 height=128 fit=stretch layout=nhwc type=uint8 ! "
    "appsink name=sink sync=false max-buffers=2")
pipeline.get_by_name("file").set_property("location", sys.argv[1])
if own_box:
    first = pipeline.get_by_name("first").get_static_pad("src")
    first.add_probe(Gst.PadProbeType.BUFFER, attach, own_box)
sink = pipeline.get_by_name("sink")
pipeline.set_state(Gst.State.PLAYING)
try:
    while True:
        if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
            report(sample.get_buffer())
        elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
            sys.exit(error.parse_error()[0].message)
        elif sink.get_property("eos"):
            break
finally:
    pipeline.set_state(Gst.State.NULL)
