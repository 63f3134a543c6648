# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks video-direction=auto on JPEG files, against Pillow's reading of their EXIF tags."""

from support import CommandTest

# JPEG keeps a flat block of 8x8 pixels exactly, in any decoder.
# Only the system's Python has Pillow.
SAVE = """
from PIL import Image, ImageOps
picture = Image.frombytes("L", (3, 2), bytes(range(0, 240, 40))).resize((24, 16), Image.NEAREST)
for orientation in range(1, 9):
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture.save(f"{orientation}.jpg", exif=exif, quality=100)
    with open(f"{orientation}.upright", "wb") as file:
        file.write(ImageOps.exif_transpose(Image.open(f"{orientation}.jpg")).tobytes())
"""


class Orientation(CommandTest):
    def test_every_exif_orientation_is_pillows(self):
        self.run_command("/usr/bin/python3", "-c", SAVE)
        for orientation in range(1, 9):
            for element in ["clconvertscale video-direction=auto ! video/x-raw,format=GRAY8",
                            "cltensor channels=gray type=uint8"]:
                with self.subTest(orientation=orientation, element=element):
                    self.launch(f"filesrc location={orientation}.jpg ! jpegparse ! jpegdec ! "
                                f"{element} ! filesink location=out.raw")
                    self.assertEqual((self.folder / "out.raw").read_bytes(),
                                     (self.folder / f"{orientation}.upright").read_bytes())
