# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tests the files under CLVIDEO_TEST_PREFIX. `tools/test install` and `package` run this."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from host_load_order import LoadOrder
from support import SMALL, SOURCE, CommandTest

PREFIX = os.environ["CLVIDEO_TEST_PREFIX"]
ELEMENTS = ("clconvertscale", "cltensor", "clyuv2rgb", "cldebayer", "clhoggrad", "cltemplatematch",
            "clhogdetect", "clwarp", "clcompositor", "cloverlay", "clcontext")


class Installed(CommandTest):
    doctor_path = PREFIX + "/bin/clvideo-doctor"

    def setUp(self):
        super().setUp()
        self.env["GST_REGISTRY"] = str(SOURCE / "build-install/registry.bin")

    def convert(self, backend):
        self.launch(f"{SMALL} ! clyuv2rgb backend={backend} ! filesink location=out")
        pixels = (self.folder / "out").read_bytes()
        self.assertEqual((len(pixels), pixels[:4]), (5 * 128 * 48 * 4, b"\xff" * 4))
        return pixels

    def test_inspect_explains_every_property(self):
        for element in ELEMENTS:
            text = self.run_command("gst-inspect-1.0", element).stdout
            # /lib may be a link to /usr/lib.
            plugin = os.path.realpath(re.search(r"Filename +(.*)", text)[1])
            self.assertTrue(plugin.startswith(os.path.realpath(PREFIX) + "/"), plugin)
            blurbs = re.findall(r"^  [a-z-]+ *: (.*)", text.split("Element Properties:")[1], re.M)
            self.assertTrue(blurbs and all(len(blurb) > 10 for blurb in blurbs), blurbs)

    def test_inspect_lists_the_elements_of_the_plugin(self):
        text = self.run_command("gst-inspect-1.0", "--plugin", "clvideo").stdout
        for element in ELEMENTS:
            self.assertIn(f"  {element}: ", text)

    def test_every_file_comes_from_this_prefix(self):
        log = self.launch(f"{SMALL} ! clyuv2rgb backend=cpu ! fakesink", LD_DEBUG="libs").stderr
        paths = re.findall(r"calling init: (.*libgstclvideo.*)", log)
        self.assertIn("libgstclvideo-1.0.so.0", map(os.path.basename, paths))
        for path in map(os.path.realpath, paths):
            self.assertTrue(path.startswith(os.path.realpath(PREFIX) + "/"), path)

    def test_a_link_to_the_plugin_finds_the_library(self):
        # glob.glob() would follow links, and LLVM's packages put loops of them under /usr/lib.
        (plugin,) = Path(PREFIX, "lib").rglob("gstreamer-1.0/libgstclvideo.so")
        (self.folder / "libgstclvideo.so").symlink_to(plugin)
        self.launch(f"{SMALL} ! clyuv2rgb backend=cpu ! fakesink", GST_PLUGIN_PATH=str(self.folder),
                    GST_REGISTRY=str(self.folder / "registry.bin"))


class Whole(Installed, LoadOrder):
    def build(self, name):
        """Builds an example with the command that its first lines give."""
        source = (SOURCE / "docs/examples" / name).read_text()
        shutil.copy(SOURCE / "docs/examples" / name, self.folder)
        before, query, after = re.search(r"//   (c.*)\$\((.*)\)(.*)", source).groups()
        flags = self.run_command(*query.split()).stdout
        self.run_command(*shlex.split(before + flags + after), "-Wall", "-Werror")
        self.env["LD_LIBRARY_PATH"] = PREFIX + "/lib"

    def test_both_backends_give_the_same_pixels(self):
        self.assertEqual(self.convert("opencl"), self.convert("cpu"))

    def test_the_library_finds_its_probe(self):
        log = self.launch(f"{SMALL} ! clyuv2rgb backend=opencl ! fakesink",
                          GST_DEBUG="clvideo-backend:INFO").stderr
        self.assertIn("clvideo-probe: passed", log)
        helper = os.path.realpath(re.search(r'starting the probe "(.*)"', log)[1])
        self.assertTrue(helper.startswith(os.path.realpath(PREFIX) + "/"), helper)

    def test_the_tracer_and_the_doctor_answer(self):
        (self.folder / "log").write_text(self.trace(f"{SMALL} ! clyuv2rgb ! fakesink"))
        self.assertEqual(self.ask("report", "log")["slowest"]["element"], "clyuv2rgb0")
        elements = self.ask("profile", f"{SMALL} ! clyuv2rgb name=it ! fakesink")["elements"]
        self.assertGreater(next(each for each in elements if each["name"] == "it")["kernel-ms"], 0)
        result = self.doctor("bench", "--element", "clyuv2rgb", "--size", "64x48")
        self.assertRegex(result.stdout, "Use .* the limit")
        self.assertNotIn("debug build", result.stderr)

    def test_the_camera_example_follows_its_properties(self):
        self.build("camera.cpp")
        lines = self.run_command("./camera", "videotestsrc").stdout.splitlines()
        self.assertRegex(lines[0], r"frame 0: at 136,\d+ with 1.000")
        self.assertEqual([sum(each.startswith(f"frame {n}:") for each in lines) for n in (1, 59)],
                         [1, 2])

    def test_the_sharing_example_needs_no_download(self):
        self.build("share_context.c")
        self.assertRegex(self.run_command("./share-context", GST_CLVIDEO_MEMORY="discrete").stdout,
                         r"^(red: 25[45]\n){3}3 frames on OpenCL, 0 downloads")

    def test_the_python_example_reads_the_gradient(self):
        self.assertIn("at 90 degrees", self.run_command(SOURCE / "docs/examples/edges.py").stdout)


class Minimal(Installed):
    def test_it_links_neither_opencl_nor_gdk_pixbuf(self):
        libraries = self.run_command("ldd", PREFIX + "/lib/gstreamer-1.0/libgstclvideo.so",
                                     self.doctor_path).stdout
        self.assertIn("libgstclvideo-1.0", libraries)
        self.assertNotRegex(libraries, "OpenCL|pixbuf|not found")

    def test_the_cpu_runs_and_the_rest_says_why_it_cannot(self):
        self.assertEqual(self.convert("auto"), self.convert("offload"))
        refusal = self.error_of(f"{SMALL} ! clyuv2rgb backend=opencl ! fakesink")
        self.assertIn("This build has no OpenCL", refusal)
        self.assertIn("This build has no OpenCL", self.ask("devices", status=1)["error"])
        warned = self.launch(f"{SMALL} ! cltemplatematch template=a.png ! fakesink")
        self.assertIn("this build reads no files", warned.stdout + warned.stderr)


if __name__ == "__main__":
    unittest.main()
