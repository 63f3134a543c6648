# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks the manual's recipes against the programs whose conventions they follow."""

import re

from support import SOURCE, CommandTest

# Only the system's Python has NumPy, OpenCV and Pillow.
PICTURE = """
import numpy as np
from PIL import Image, ImageFilter
noise = np.random.default_rng(1).integers(0, 256, (128, 192, 3), dtype=np.uint8)
picture = Image.fromarray(noise).resize((768, 512), Image.BICUBIC).filter(ImageFilter.SHARPEN)
"""

# These are the calls of torchvision's Resize(256) and CenterCrop(224), and then its Normalize.
TORCHVISION = PICTURE + """
theirs = np.asarray(picture.resize((384, 256), Image.BILINEAR).crop((80, 16, 304, 240)))
ours = np.fromfile("tensor.bin", "float32").reshape(3, 224, 224).transpose(1, 2, 0)
ours = 255 * (ours * [0.229, 0.224, 0.225] + [0.485, 0.456, 0.406])
print(np.abs(ours - theirs).mean())
"""

SNAPSHOT = """
from PIL import Image
print(*Image.open("snapshot.jpg").getpixel((100, 100)))
"""


def recipe(page, word):
    """Returns the page's pipeline that has the word, without its source."""
    text = (SOURCE / "docs" / page).read_text().replace("\\\n", " ")
    return re.search(rf"gst-launch-1.0 .*? ! (cl\w+ .*{word}.*)", text)[1].replace('"', "")


class Recipes(CommandTest):
    def python(self, code):
        return self.run_command("/usr/bin/python3", "-c", code).stdout

    def test_the_classifier_gets_what_torchvision_would_give_it(self):
        self.python(PICTURE + "picture.save('in.png')")
        tensor = recipe("cltensor.md", "crop-fraction")
        self.launch("filesrc location=in.png ! pngdec ! " +
                    tensor.replace("fakesink", "filesink location=tensor.bin"))
        self.assertLess(float(self.python(TORCHVISION)), 1.5)

    def test_a_snapshot_of_hd_video_keeps_its_colour(self):
        self.launch("videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffe02818 ! "
                    "video/x-raw,format=I420,width=1280,height=720,colorimetry=bt709 ! " +
                    recipe("color.md", "jpegenc"))
        for found, wanted in zip(self.python(SNAPSHOT).split(), (0xe0, 0x28, 0x18), strict=True):
            self.assertAlmostEqual(int(found), wanted, delta=3)
