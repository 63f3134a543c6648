# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests run the manual's Python examples, as a user would."""

from support import SOURCE, CommandTest

EXAMPLE = SOURCE / "docs/examples/tensors.py"
TWO_STAGES = SOURCE / "docs/examples/two_stages.py"


class Tensors(CommandTest):
    def test_a_box_lands_on_its_place_in_each_frame(self):
        self.launch("videotestsrc num-buffers=3 pattern=white ! video/x-raw,width=120,height=80 ! "
                    "videobox left=-300 top=-200 right=-380 bottom=-170 ! "
                    "video/x-raw,format=I420 ! vp8enc ! webmmux ! filesink location=box.webm")
        lines = self.run_command(EXAMPLE, "box.webm").stdout.splitlines()
        self.assertEqual([line.split(":")[0] for line in lines], ["frame 0", "frame 1", "frame 2"])
        for line in lines:
            for edge, expected in zip(line.split()[2:], (300, 200, 420, 280), strict=True):
                self.assertAlmostEqual(float(edge), expected, delta=1, msg=line)

    def test_a_missing_file_is_an_error(self):
        self.assertIn("not found", self.run_command(EXAMPLE, "none.webm", status=1).stderr)


class TwoStages(CommandTest):
    def test_a_box_of_its_own_gives_a_result_for_each_frame(self):
        self.launch("videotestsrc num-buffers=3 pattern=red ! video/x-raw,width=120,height=80,"
                    "framerate=10/1 ! videobox left=-300 top=-200 right=-380 bottom=-170 ! "
                    "video/x-raw,format=I420 ! vp8enc ! webmmux ! filesink location=box.webm")
        for box, result in (("300 200 120 80", "300 200 120 80 red"),
                            ("700 0 900 50", "700 0 100 50 black")):
            done = self.run_command(TWO_STAGES, "box.webm", *box.split())
            self.assertEqual(done.stdout.splitlines(), [f"0.{n} s: own {result}" for n in range(3)])
            self.assertEqual(done.stderr, "")

    def test_each_person_gets_a_result(self):
        people = "people.png"
        self.run_command("gst-launch-1.0", "filesrc",
                         f"location={SOURCE}/docs/pictures/clhogdetect.png",
                         *"! pngdec ! videoconvertscale ! video/x-raw,format=RGB,width=640,"
                          "height=416 ! pngenc ! filesink location=people.png".split())
        found = self.run_command(SOURCE / "docs/examples/detections.py", people).stdout
        boxes = [line.split()[:4] for line in found.splitlines()[1:]]
        self.assertTrue(boxes)
        lines = self.run_command(TWO_STAGES, people).stdout.splitlines()
        self.assertEqual([line.split()[2:7] for line in lines], [["person", *box] for box in boxes])


class Exposure(CommandTest):
    def test_each_step_in_the_light_settles_without_overshoot(self):
        lines = self.run_command(SOURCE / "docs/examples/exposure.py").stdout.splitlines()
        levels = [float(line.split()[-1]) for line in lines]
        self.assertEqual(len(levels), 60)
        for step in (0, 20, 40):
            errors = [level / 0.18 - 1 for level in levels[step:step + 20]]
            self.assertGreater(abs(errors[0]), 0.5, lines)
            self.assertLess(max(map(abs, errors[9:])), 0.05, lines)
            # The level never passes its target by more than that.
            self.assertGreater(min(error / errors[0] for error in errors), -0.05, lines)
