# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests calibrate a lens, and map a box back through it, from Python as a user would."""

from support import SOURCE, CommandTest

# Like the examples, these programs run in the system's Python, which has OpenCV and PyGObject.
DRAW = """
import cv2, numpy as np
camera = np.array([[420, 0, 322], [0, 420, 236], [0, 0, 1.0]])
pixels = np.mgrid[:480:0.5, :640:0.5][::-1].transpose(1, 2, 0).reshape(-1, 1, 2) - 0.25
rays = cv2.undistortPoints(pixels, camera, np.array([-0.25, 0.06, 0, 0])).reshape(960, 1280, 2)
for index, (x, y) in enumerate((x, y) for x in (-1, 0, 1) for y in (-1, 1)):
    turn = cv2.Rodrigues(np.array([0.35 * y, -0.4 * x, 0.1]))[0]
    board = np.column_stack((turn[:, :2], [2.5 * x, 1.5 * y, 14]))
    u, v = cv2.perspectiveTransform(rays, np.linalg.inv(board)).transpose(2, 0, 1)
    black = (abs(u) < 5) & (abs(v) < 3.5) & ((np.floor(u) + np.floor(v + 0.5)) % 2 == 0)
    picture = np.where(black, 20, 235).astype(np.uint8)
    cv2.imwrite(f"board{index}.png", cv2.resize(picture, (640, 480), interpolation=cv2.INTER_AREA))
"""

FIND = """
import gi, numpy as np
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch(
    "videotestsrc num-buffers=1 pattern=white ! video/x-raw,width=8,height=8 ! "
    "videobox left=-90 top=-70 right=-542 bottom=-402 ! "
    "cltensor name=tensor calibration=lens.yml width=320 height=320 ! appsink name=sink")
pipeline.set_state(Gst.State.PLAYING)
buffer = pipeline.get_by_name("sink").emit("pull-sample").get_buffer()
tensor = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.float32).reshape(3, 320, 320)
rows, columns = np.nonzero(tensor[0] > 0.5)
centre = columns.mean() + 0.5, rows.mean() + 0.5
point = pipeline.get_by_name("tensor").emit("map-to-input", buffer, 0, *centre)
print(*centre, point.get_value("x"), point.get_value("y"))
pipeline.set_state(Gst.State.NULL)
"""


class Lens(CommandTest):
    def test_a_box_in_a_corrected_tensor_maps_back_onto_its_object(self):
        self.run_command("/usr/bin/python3", "-c", DRAW)
        self.run_command(SOURCE / "docs/examples/calibrate_lens.py", "--output", "lens.yml",
                         *(f"board{index}.png" for index in range(6)))
        u, v, x, y = map(float, self.run_command("/usr/bin/python3", "-c", FIND).stdout.split())
        # The true lens takes the object from 94,74 to 61.3,50.7, and the tensor halves that.
        self.assertAlmostEqual(u, 61.3 / 2, delta=1)
        self.assertAlmostEqual(v, 50.7 / 2 + 40, delta=1)
        self.assertAlmostEqual(x, 94, delta=1)
        self.assertAlmostEqual(y, 74, delta=1)
