"""Exceptions work whichever libraries the application has loaded first.

CLVIDEO_TEST_LOADER is the command for tests/host/loader.cpp. It may start with an emulator.
"""

import itertools
import os
import shlex

from support import CommandTest

CAPS = "video/x-raw,format=NV12,width=64,height=64,framerate=30/1"
FRAME = f"videotestsrc num-buffers=1 ! {CAPS}"
# The first pipeline throws nothing. The others throw on a streaming thread, a background thread and
# the caller's thread.
PIPELINES = {
    f"fakesrc num-buffers=1 sizetype=fixed sizemax=100 ! {CAPS} ! clyuv2rgb backend=cpu":
        "it has 100 bytes",
    "videotestsrc num-buffers=1 ! video/x-bayer ! cldebayer backend=cpu ! "
    "video/x-raw,format=RGB,colorimetry=bt709": "limited-range",
    f"{FRAME} ! clyuv2rgb backend=opencl device=nonesuch": "OpenCL",
    f"{FRAME} ! cltemplatematch backend=cpu template=missing.png": "missing.png",
}


class LoadOrder(CommandTest):
    def test_every_order_of_runtime_and_gstreamer(self):
        loader = shlex.split(os.environ["CLVIDEO_TEST_LOADER"])
        text = "".join(pipeline + " ! fakesink\n" for pipeline in PIPELINES)
        for order in itertools.permutations(("libstdc++.so.6", "libgstreamer-1.0.so.0")):
            for scopes in itertools.product("+-", repeat=2):
                libraries = [scope + name for scope, name in zip(scopes, order)]
                for binding in ("", "1"):
                    output = self.run_command(*loader, *libraries, stdin=text, LD_BIND_NOW=binding,
                                              OCL_ICD_VENDORS=str(self.folder)).stdout
                    for message in PIPELINES.values():
                        self.assertIn(message, output, libraries)
