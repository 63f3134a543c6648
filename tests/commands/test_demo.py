# SPDX-License-Identifier: LGPL-2.1-or-later
"""This test runs the demo, and looks at its wall."""

import re
from pathlib import Path

import cv2
from support import CommandTest


class Demo(CommandTest):
    def test_each_backend_makes_the_wall(self):
        demo = Path(self.doctor_path).with_name("clvideo-demo")
        text = self.run_command(demo, "wall.png").stdout
        times = re.findall(r"([\d.]+) ms a frame on opencl", text.split("backend=opencl\n")[1])
        self.assertEqual([float(time) > 0 for time in times], [True] * 5, text)

        wall = cv2.imread(str(self.folder / "wall.png"))
        plain, *others = (wall[y:y + 360, x:x + 640] for y in (0, 360) for x in (0, 640))
        self.assertGreater(plain[10, 10].min(), 240, "the first bar is white")
        for other in others:
            self.assertGreater(cv2.absdiff(plain, other).max(), 50)
        self.assertEqual(cv2.absdiff(plain, others[2])[250:].max(), 0, "below the mask")
