# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests run the manual's examples of clhogdetect, as a user would."""

import subprocess

from support import SOURCE, CommandTest

TRAIN = SOURCE / "docs/examples/train_detector.py"
DETECT = SOURCE / "docs/examples/detections.py"

# The object is a ring with a bar across it, among lines, boxes and discs. It lies on stripes of
# two colours with the same luma, so it looks very different in RGB and in YUV. Like the examples,
# this runs in the system's Python, which has OpenCV.
DRAW = """
import os, cv2, numpy as np
random = np.random.default_rng(1)

def scene(width, height):
    picture = np.full((height, width), 120, np.uint8)
    for shape in range(width * height // 1500):
        a, b = ([int(each) for each in random.integers((width, height))] for _ in range(2))
        grey = int(random.integers(70, 170))
        if shape % 3 == 0:
            cv2.circle(picture, a, int(random.integers(5, 30)), grey, -1)
        else:
            (cv2.line if shape % 3 == 1 else cv2.rectangle)(picture, a, b, grey, 2)
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)

def stripes(picture, centre, side):
    rows, columns = np.indices(picture.shape[:2]) - np.reshape(centre[::-1], (2, 1, 1))
    signs = np.where((rows + columns) * 12 // side % 2, 1, -1)
    signs *= np.hypot(rows, columns) < side * 0.45
    return (picture + signs[..., None] * (62, -12, 0)).clip(0, 255).astype(np.uint8)

def sign(picture, x, y, side):
    centre, radius = (x + side // 2, y + side // 2), side // 3
    cv2.circle(picture, centre, radius, (190,) * 3, side // 12, cv2.LINE_AA)
    cv2.line(picture, (centre[0] - radius, centre[1]), (centre[0] + radius, centre[1]), (190,) * 3,
             side // 12)
    return stripes(picture, centre, side)

os.mkdir("signs")
os.mkdir("scenes")
for index in range(60):
    x, y, more = (int(each) for each in random.integers(-5, 6, 3))
    cv2.imwrite(f"signs/{index}.png", sign(scene(96, 96), x - more // 2, y - more // 2, 96 + more))
for index in range(6):
    cv2.imwrite(f"scenes/{index}.png", stripes(scene(240, 180), (120, 90), 60 + 10 * index))
test = sign(sign(scene(320, 240), 30, 40, 60), 170, 90, 120)
cv2.imwrite("rgb.png", test)
cv2.imwrite("yuv.jpg", test)
"""


class Detector(CommandTest):
    def test_a_trained_model_finds_its_object_at_two_sizes_in_rgb_and_yuv(self):
        subprocess.run(["/usr/bin/python3", "-c", DRAW], cwd=self.folder, check=True)
        self.run_command(TRAIN, "48x48", "signs", "scenes", "sign.yml")
        for picture in ("yuv.jpg", "rgb.png"):
            count, *lines = self.run_command(DETECT, picture, "sign.yml").stdout.splitlines()
            self.assertEqual(count, "frame 0: 2", (picture, lines))
            boxes = sorted([int(word) for word in line.split()[:4]] for line in lines)
            # Windows lie one cell apart, and a cell is a sixth of this model's window.
            for box, expected in zip(boxes, ([30, 40, 60, 60], [170, 90, 120, 120])):
                for found, wanted in zip(box, expected):
                    self.assertAlmostEqual(found, wanted, delta=expected[2] / 6, msg=box)

    def test_an_opencv_without_hog_is_named(self):
        (self.folder / "cv2.py").touch()
        result = self.run_command(TRAIN, "48x48", ".", ".", "a.yml", status=1, PYTHONPATH=".")
        self.assertIn("opencv-contrib-python", result.stderr)

    def test_mistakes_are_named(self):
        self.launch("videotestsrc num-buffers=1 ! pngenc ! filesink location=bars.png")
        for command, cause in (([DETECT, "bars.png", "none.yml"], "none.yml"),
                               ([TRAIN, "50x48", ".", ".", "a.yml"], "multiples of 8"),
                               ([TRAIN, "48x48", "none", ".", "a.yml"], "no pictures in none")):
            self.assertIn(cause, self.run_command(*command, status=1).stderr)
