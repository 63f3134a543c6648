# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests look at the caps that our elements choose beside stock ones."""

from support import CommandTest


class Negotiation(CommandTest):
    def test_cldebayer_prefers_bgrx_before_an_element_that_changes_the_size(self):
        report = self.run_command("gst-launch-1.0", "-v", *(
            "videotestsrc num-buffers=1 ! video/x-bayer,width=64,height=48 ! cldebayer name=it "
            "backend=cpu ! videobox left=-20 ! pngenc ! fakesink").split()).stdout
        self.assertRegex(report, r"it\.GstPad:src: caps = .*format=\(string\)BGRx")

    def test_a_preview_does_not_shrink_the_other_branch_of_a_tee(self):
        for element in ("clconvertscale", "clwarp angle=5", "clcompositor"):
            for preview in ("videoscale", "clconvertscale"):
                self.launch("videotestsrc num-buffers=1 ! video/x-raw,width=320,height=240 ! "
                            f"{element} ! video/x-raw,format=GRAY8 ! queue ! tee name=t ! queue ! "
                            f"filesink location=large t. ! queue ! {preview} ! "
                            "video/x-raw,width=32,height=24 ! filesink location=small")
                sizes = [(self.folder / name).stat().st_size for name in ("large", "small")]
                self.assertEqual(sizes, [320 * 240, 32 * 24], (element, preview))
