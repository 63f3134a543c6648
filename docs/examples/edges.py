#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""This program prints the main direction of a test pattern's gradient, using clhoggrad."""

import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402


def histogram(sample: Gst.Sample) -> list[float]:
    """Return the sum of the votes in each bin.

    The buffer starts with two float votes for each pixel. The bin of each vote follows, as a byte.
    """
    caps = sample.get_caps().get_structure(0)
    entries = 2 * caps.get_value("width") * caps.get_value("height")
    buffer = sample.get_buffer()
    data = memoryview(buffer.extract_dup(0, buffer.get_size()))
    sums = [0.0] * caps.get_value("bins")
    for vote, index in zip(data[:4 * entries].cast("f"), data[4 * entries:]):
        sums[index] += vote
    return sums


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "videotestsrc num-buffers=1 pattern=gradient ! video/x-raw,format=GRAY8 ! "
        "clhoggrad name=hog ! application/x-hog-gradient ! appsink name=sink")
    pipeline.set_state(Gst.State.PLAYING)
    sample = pipeline.get_by_name("sink").emit("try-pull-sample", 30 * Gst.SECOND)
    stats = pipeline.get_by_name("hog").get_property("stats")
    pipeline.set_state(Gst.State.NULL)
    if not sample:
        sys.exit("No frame came")

    sums = histogram(sample)
    angle = (sums.index(max(sums)) + 0.5) * 180 / len(sums)
    print(f"Brightness changes most at {angle:.0f} degrees")
    print(f"Ran on {stats.get_string('backend')}: {stats.get_string('reason')}")


if __name__ == "__main__":
    main()
