# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks video-direction=auto on JPEG files, against Pillow's reading of their EXIF tags."""

import numpy as np
from PIL import Image, ImageOps

from support import CommandTest

EXIF_ORIENTATION = 0x0112


class Orientation(CommandTest):
    def test_every_exif_orientation_is_pillows(self):
        # JPEG keeps a flat block of 8x8 pixels exactly, in any decoder.
        blocks = np.arange(6, dtype=np.uint8).reshape(2, 3) * 40
        picture = Image.fromarray(blocks.repeat(8, axis=0).repeat(8, axis=1))
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[EXIF_ORIENTATION] = orientation
            picture.save(self.folder / "in.jpg", exif=exif, quality=100)
            with Image.open(self.folder / "in.jpg") as saved:
                upright = ImageOps.exif_transpose(saved).tobytes()
            for element in ["clconvertscale video-direction=auto ! video/x-raw,format=GRAY8",
                            "cltensor video-direction=auto channels=gray type=uint8"]:
                with self.subTest(orientation=orientation, element=element):
                    self.launch(f"filesrc location=in.jpg ! jpegparse ! jpegdec ! {element} ! "
                                "filesink location=out.raw")
                    self.assertEqual((self.folder / "out.raw").read_bytes(), upright)
