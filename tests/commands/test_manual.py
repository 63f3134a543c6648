# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests run the manual's pipelines, with a test pattern as the camera and no window."""

import os
import re

from support import SOURCE, CommandTest

# The boards' pages are left out, because their pipelines need the boards' own elements.
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in SOURCE.glob("docs/cl*.md")),
         *(f"docs/{name}.md"
           for name in ("batches", "color", "poses", "backends", "measuring", "moving",
                        "recipes"))]


def pipelines(page):
    for block in re.findall(r"```sh\n(.*?)```", (SOURCE / page).read_text(), re.S):
        for command in block.replace("\\\n", " ").splitlines():
            if re.search("gst-launch-1.0|clvideo-doctor report", command) and "..." not in command:
                command = re.sub(r"v4l2src|videotestsrc(?![^!]*num-buffers)",
                                 "videotestsrc num-buffers=3", command)
                yield command.replace("ximagesink", "fakesink")


class Manual(CommandTest):
    def test_every_pipeline_runs(self):
        self.env["PATH"] = os.path.dirname(self.doctor_path) + os.pathsep + self.env["PATH"]
        (self.folder / "frames.raw").write_bytes(bytes(range(4)) * (1920 * 1080))
        self.launch("videotestsrc num-buffers=2 ! vp8enc ! webmmux ! filesink location=in.webm")
        for clip in range(1, 5):
            self.launch("videotestsrc num-buffers=2 ! video/x-raw,format=I420 ! x264enc ! mp4mux ! "
                        f"filesink location={clip}.mp4")
        self.launch("videotestsrc num-buffers=2 ! video/x-raw,format=I420_10LE,width=640,"
                    "height=360,colorimetry=bt2100-hlg ! x265enc ! h265parse ! "
                    "taginject tags=image-orientation=rotate-90 ! qtmux ! "
                    "filesink location=phone.mov")
        for page in PAGES:
            commands = list(pipelines(page))
            self.assertTrue(commands, page)
            for command in commands:
                result = self.run_command("sh", "-c", command)
                self.assertNotIn("WARNING", result.stdout + result.stderr, command)
