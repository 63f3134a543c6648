# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests look at the caps that our elements choose beside stock ones."""

from support import CommandTest


class Negotiation(CommandTest):
    def test_cldebayer_prefers_bgrx_before_an_element_that_changes_the_size(self):
        report = self.run_command("gst-launch-1.0", "-v", *(
            "videotestsrc num-buffers=1 ! video/x-bayer,width=64,height=48 ! cldebayer name=it "
            "backend=cpu ! videobox left=-20 ! pngenc ! fakesink").split()).stdout
        self.assertRegex(report, r"it\.GstPad:src: caps = .*format=\(string\)BGRx")
