# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests calibrate a simulated sensor, and look at what cldebayer then makes of its frames."""

import array
import math
import os
import random
import re
import statistics

from support import SOURCE, CommandTest

WIDTH, HEIGHT = 192, 128
BLACK, WHITE = 64, 1023
SENSOR = ("--format", "grbg10le", "--size", f"{WIDTH}x{HEIGHT}", "--output", "sensor.yaml")
PATCHES = "16,16,176,16,176,112,16,112"
ALL_FRAMES = ("--dark", "dark.raw", "--flat", "flat.raw", "--chart", "chart.raw",
              "--patches", PATCHES)
SAMPLE = SOURCE / "tests/data/calibration-v1.yaml"

# These are the ColorChecker's published sRGB values.
CHART = [bytes.fromhex(color) for color in """
    735244 c29682 627a9d 576c43 8580b1 67bdaa  d67e2c 505ba6 c15a63 5e3c6c 9dbc40 e0a32e
    383d96 469449 af363c e7c71f bb5695 0885a1  f3f3f2 c8c8c8 a0a0a0 7a7a79 555555 343434""".split()]
# Each of the sensor's colours sees this much of red, green and blue light.
CROSSTALK = ((0.36, 0.12, 0.02), (0.15, 0.7, 0.15), (0.03, 0.17, 0.45))
EXPOSURE = 0.8


def linear(code):
    value = code / 255
    return value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4


def chart(x, y):
    return [linear(code) for code in CHART[y // 32 * 6 + x // 32]]


def capture(scene, exposure=EXPOSURE, noise=1, mono=False, size=(WIDTH, HEIGHT)):
    """Returns a frame through a lens that leaves about 40% of the light in the corners."""
    dice = random.Random(1)
    samples = array.array("H")
    width, height = size
    for y in range(height):
        for x in range(width):
            color = 1 if mono else (1, 0, 2, 1)[y % 2 * 2 + x % 2]
            reach = ((x + 0.5) / width - 0.5) ** 2 * 2 + ((y + 0.5) / height - 0.5) ** 2 * 2
            lens = 1 / (1 + (0.62, 0.58, 0.55)[color] * reach) ** 2
            light = sum(a * b for a, b in zip(CROSSTALK[color], scene(x, y)))
            level = BLACK + (WHITE - BLACK) * light * lens * exposure + noise * dice.uniform(-1, 1)
            samples.append(min(round(level), WHITE))
    return samples.tobytes()


class Calibrate(CommandTest):
    frames: dict[str, bytes] = {}

    @classmethod
    def setUpClass(cls):
        cls.frames = {"dark.raw": capture(lambda x, y: (0, 0, 0)), "chart.raw": capture(chart),
                      "flat.raw": capture(lambda x, y: (1, 1, 1)),
                      "wall.raw": capture(lambda x, y: (0.9, 0.9, 0.9), noise=0),
                      "clipped.raw": capture(chart, exposure=3)}

    def setUp(self):
        super().setUp()
        for name, frame in self.frames.items():
            (self.folder / name).write_bytes(frame)

    def develop(self, frame, properties, depth=10):
        """Returns the RGB bytes that cldebayer makes of a frame."""
        self.launch(f"filesrc location={frame} blocksize={2 * WIDTH * HEIGHT} ! video/x-bayer,"
                    f"format=grbg{depth}le,width={WIDTH},height={HEIGHT},framerate=1/1 ! cldebayer "
                    f"backend=cpu {properties} ! video/x-raw,format=RGB ! filesink location=rgb")
        return (self.folder / "rgb").read_bytes()

    def assert_true_colors(self, gain=1 / EXPOSURE):
        rgb = self.develop("chart.raw", f"tuning-file=sensor.yaml gain-green={gain}")
        for patch, expected in enumerate(CHART):
            centre = 3 * ((patch // 6 * 32 + 16) * WIDTH + patch % 6 * 32 + 16)
            for color, wanted in enumerate(expected):
                found = statistics.mean(rgb[centre + color + 3 * (y * WIDTH + x)]
                                        for y in range(-4, 4) for x in range(-4, 4))
                self.assertAlmostEqual(linear(found), linear(wanted), delta=0.02, msg=patch)

    def test_a_wall_becomes_even_in_each_color(self):
        self.doctor("calibrate", *SENSOR, "--dark", "dark.raw", "--flat", "flat.raw")
        for properties, even in (("black-level=64", False), ("tuning-file=sensor.yaml", True)):
            rgb = self.develop("wall.raw", properties + " gamma=none gain-red=2.6 gain-blue=2 "
                               "gain-green=1.3")
            for color in range(3):
                ratio = min(rgb[color::3]) / max(rgb[color::3])
                self.assertTrue(ratio > 0.98 if even else ratio < 0.45, (color, ratio))

    def test_a_chart_gets_its_true_colors(self):
        result = self.ask("calibrate", *SENSOR, *ALL_FRAMES)
        self.assertAlmostEqual(result["black-level"], BLACK, delta=0.2)
        self.assertAlmostEqual(result["gain-green"], 1 / EXPOSURE, delta=0.02)
        self.assertGreater(result["ciede2000-before"], 5)
        self.assertLess(result["ciede2000-after"], 0.5)
        self.assert_true_colors()

    def test_the_printed_gain_is_right_where_red_is_stronger_than_green(self):
        samples = array.array("H", capture(chart, exposure=0.5))
        for y in range(0, HEIGHT, 2):
            for at in range(y * WIDTH + 1, (y + 1) * WIDTH, 2):
                samples[at] = BLACK + 3 * (samples[at] - BLACK)
        (self.folder / "chart.raw").write_bytes(samples.tobytes())
        result = self.ask("calibrate", *SENSOR, *ALL_FRAMES)
        self.assertLess(result["gain-red"], 0.7)
        self.assert_true_colors(result["gain-green"])

    def test_the_stored_sample_is_still_written_and_read(self):
        self.assertRegex(self.doctor("calibrate", *SENSOR, *ALL_FRAMES).stdout,
                         r"Mean CIEDE2000: \d+\.\d+ before.* 0\.\d+ after")
        # The numbers are a fit, whose last digits depend on the maths library.
        layouts = [re.sub(r"-?\d+(\.\d+)?(?=,|\n +\])", "0", path.read_text())
                   for path in (self.folder / "sensor.yaml", SAMPLE)]
        self.assertEqual(*layouts)
        # A Windows editor adds a byte order mark, and changes the line ends.
        for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
            with open(self.folder / "sensor.yaml", "w", encoding=encoding, newline=newline) as file:
                file.write(SAMPLE.read_text())
            self.assert_true_colors()

    def test_only_the_first_frame_is_used_and_padding_is_skipped(self):
        for width, frames in ((64, bytes([10] * 64 * 8 + [40] * 64 * 8)),
                              (60, bytes([10] * 60 + [40] * 68) * 8)):
            (self.folder / "dark.raw").write_bytes(frames)
            result = self.ask("calibrate", "--format", "rggb", "--size", f"{width}x8",
                              "--output", "sensor.yaml", "--dark", "dark.raw")
            self.assertEqual(result["black-level"], 10)

    def test_the_manuals_commands_run(self):
        self.env["PATH"] = os.path.dirname(self.doctor_path) + os.pathsep + self.env["PATH"]
        page = (SOURCE / "docs/tuning.md").read_text()
        # The manual's capture is replaced by ours. Its camera subtracts the black level.
        samples = array.array("H", self.frames["chart.raw"])
        (self.folder / "chart.raw").write_bytes(
            array.array("H", (max(sample - BLACK, 0) for sample in samples)).tobytes())
        for theirs, ours in (("bggr12le", "grbg10le"), ("1920", WIDTH), ("1080", HEIGHT),
                             ("4147200", 2 * WIDTH * HEIGHT), ("8,8,1904,1064", "8,8,176,112"),
                             ("572,442,1296,448,1280,868,584,854", PATCHES)):
            page = page.replace(theirs, str(ours))
        for block in re.findall(r"```sh\n(.*?)```", page, re.S)[:2]:
            self.assertNotIn("WARNING", self.run_command("sh", "-ec", block).stderr)
        self.assertIn(b"PNG", (self.folder / "after.png").read_bytes()[:4])

    def test_a_frame_that_will_not_do_is_refused_and_no_file_is_written(self):
        (self.folder / "short.raw").write_bytes(bytes(1000))
        for options, cause in (
                (f"--chart clipped.raw --patches {PATCHES}", "is clipped"),
                ("--chart chart.raw --patches 176,112,16,112,16,16,176,16", "does not descend"),
                ("--chart chart.raw --patches 16,16,176,112,176,16,16,112", "do not go round"),
                ("--chart chart.raw --patches 16,16,276,16,276,112,16,112", "not inside"),
                (f"--chart chart.raw --patches {PATCHES} --format gbrg10le --black-level 64",
                 "are swapped"),
                (f"--chart chart.raw --patches {PATCHES}", "too light for a black level of 0"),
                ("--dark chart.raw", "too uneven"),
                ("--flat clipped.raw --black-level 64", "wall is clipped"),
                ("--flat dark.raw --black-level 64", "too dark"),
                ("--dark clipped.raw", "too bright"),
                ("--dark short.raw", "has 1000 bytes"),
                ("--dark none.raw", "none.raw")):
            self.assertIn(cause, self.doctor("calibrate", *SENSOR, *options.split(),
                                             status=1).stderr)
        self.assertFalse((self.folder / "sensor.yaml").exists())

    def test_a_frame_that_is_read_wrongly_is_not_smooth(self):
        (self.folder / "two.raw").write_bytes(2 * self.frames["flat.raw"])
        (self.folder / "mono.raw").write_bytes(capture(lambda x, y: (1, 1, 1), mono=True))
        for options in ("--flat flat.raw --size 96x64",
                        "--flat flat.raw --size 128x192",
                        "--flat flat.raw --size 384x64",
                        "--flat flat.raw --size 192x64",
                        "--flat flat.raw --size 192x120 --stride 400",
                        "--flat two.raw --size 192x256",
                        "--flat flat.raw --format grbg10be",
                        "--flat flat.raw --format grbg16be",
                        "--flat mono.raw --format GRAY16_LE --white-level 1023 --size 96x64",
                        "--flat mono.raw --format GRAY16_LE --white-level 1023 --size 128x192",
                        "--flat mono.raw --format GRAY16_LE --white-level 1023 --size 384x64",
                        f"--chart chart.raw --patches {PATCHES} --format grbg10be",
                        "--chart chart.raw --patches 10,16,110,16,110,112,10,112 --size 128x192"):
            with self.subTest(options):
                self.assertIn("not smooth", self.doctor("calibrate", *SENSOR, *options.split(),
                                                        "--black-level", "64", status=1).stderr)
        self.assertFalse((self.folder / "sensor.yaml").exists())

    def test_a_dark_frame_needs_the_right_format_but_not_the_right_size(self):
        result = self.ask("calibrate", *SENSOR, "--dark", "dark.raw", "--size", "128x192")
        self.assertAlmostEqual(result["black-level"], BLACK, delta=0.2)
        # As bytes, these words would give half of their level.
        (self.folder / "dark.raw").write_bytes(array.array("H", [16] * WIDTH * HEIGHT).tobytes())
        self.assertIn("--format", self.doctor("calibrate", *SENSOR, "--dark", "dark.raw",
                                              "--format", "grbg", status=1).stderr)

    def test_a_real_wall_is_smooth_enough(self):
        dice = random.Random(os.environ.get("CLVIDEO_TEST_SEED"))
        # At this size, each block that is measured has enough samples to outvote a defect.
        size = (512, 256)
        rows = [dice.gauss(1, 0.02) for _ in range(size[1])]

        def wall(x, y):
            """It has noise in pixels and rows, flicker, light from one side, dust and defects."""
            light = dice.gauss(rows[y], 0.12) * (1 + 0.04 * math.sin(y / 14)) * (1 - x / 2000)
            light *= 0.8 if math.hypot(x - 60, y - 40) < 12 else 1
            return 3 * [9 if dice.random() < 0.001 else light]

        for mono, options in ((False, ()), (True, ("--format", "GRAY16_LE"))):
            frame = capture(wall, exposure=0.4, mono=mono, size=size)
            (self.folder / "flat.raw").write_bytes(2 * frame)
            result = self.ask("calibrate", *SENSOR, "--flat", "flat.raw", "--black-level", "64",
                              "--white-level", "1023", "--size", "512x256", *options)
            self.assertGreater(result["largest-shading-gain"], 2.4)

    def test_the_file_keeps_the_white_level(self):
        (self.folder / "lit.raw").write_bytes(
            array.array("H", [BLACK, 1000] * (WIDTH * HEIGHT // 2)).tobytes())
        for depth in (10, 16):
            self.doctor("calibrate", *SENSOR, "--format", f"grbg{depth}le", "--dark", "dark.raw",
                        "--white-level", "1000")
            # The even columns are black, so these are the first red and the first blue sample.
            rgb = self.develop("lit.raw", "tuning-file=sensor.yaml awb=false gamma=none", depth)
            self.assertEqual((rgb[3], rgb[3 * WIDTH + 2]), (255, 0))
        rgb = self.develop("lit.raw", "tuning-file=sensor.yaml awb=false gamma=none white-level=0")
        self.assertEqual(rgb[3], 249)

    def test_a_mistake_in_the_command_is_named(self):
        for options, cause in (("", "at least one of"),
                               ("--chart chart.raw", "need each other"),
                               ("--flat flat.raw", "needs the sensor's black level"),
                               ("--chart chart.raw --patches 1,2,3", "eight numbers"),
                               ("--dark dark.raw --format NV12", "NV12"),
                               ("--dark dark.raw --output dark.raw", "would overwrite")):
            self.assertIn(cause, self.doctor("calibrate", *SENSOR, *options.split(),
                                             status=2).stderr)
