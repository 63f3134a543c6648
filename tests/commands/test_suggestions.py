# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests cover the pipelines that clvideo-doctor profile suggests.

Each suggestion must parse, run, and give the picture of the stock elements.
"""
import re
import shlex

import cv2
import numpy as np
from support import CommandTest

HD = "video/x-raw,width=1280,height=720"
LENS = cv2.FileStorage(".xml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
LENS.write("cameraMatrix", np.array([[300, 0, 159.5], [0, 300, 119.5], [0, 0, 1.0]]))
LENS.write("distCoeffs", np.array([[-0.3, 0, 0, 0, 0.0]]))
SETTINGS = LENS.releaseAndGetString().replace('"', '\\"')

# SRC stands for a test source or a camera, and SINK for a display. The first twenty follow the
# examples of GStreamer's plugin documentation, its tutorials and the manual page of gst-launch.
# Each comes with the names of the elements that the suggestion must have.
PIPELINES = [
    ("SRC ! video/x-raw,format=YUY2 ! videoconvert ! SINK", "clconvertscale"),
    ("SRC ! video/x-raw,format=YUY2 ! videoconvertscale ! SINK", "clconvertscale"),
    ("filesrc location=clip.ogg ! oggdemux ! theoradec ! videoconvert ! videoscale ! SINK",
     "clconvertscale"),
    ("filesrc location=clip.ogg ! oggdemux ! theoradec ! videoconvert ! videoscale ! "
     "video/x-raw,width=100 ! SINK", "clconvertscale"),
    ("SRC ! videoflip video-direction=90r ! videoconvert ! SINK", "clconvertscale"),
    ("SRC ! videocrop top=42 left=1 right=4 bottom=0 ! SINK", "clconvertscale"),
    ("SRC ! videobox autocrop=true ! video/x-raw,format=I420,width=600,height=400 ! videoconvert ! "
     "SINK", "videobox clconvertscale"),
    ("SRC ! rotate angle=0.78 ! videoconvert ! SINK", "clwarp"),
    ("SRC ! perspective ! videoconvert ! SINK", "clwarp"),
    ("SRC ! videoconvert ! cameraundistort ! videoconvert ! SINK",
     "clconvertscale cameraundistort clconvertscale"),
    ("SRC ! video/x-raw,format=RGB ! videoconvert ! "
     f'cameraundistort settings="{SETTINGS}" ! videoconvert ! SINK', "clwarp"),
    ("SRC pattern=1 ! video/x-raw,format=AYUV,framerate=(fraction)10/1,width=100,height=100 ! "
     "videobox border-alpha=0 top=-70 bottom=-70 right=-220 ! "
     "compositor name=comp sink_0::alpha=0.7 sink_1::alpha=0.5 ! videoconvert ! SINK "
     "SRC ! video/x-raw,format=AYUV,framerate=(fraction)5/1,width=320,height=240 ! comp.",
     "videobox clcompositor"),
    ("SRC ! video/x-raw, framerate=(fraction)10/1, width=100, height=100 ! compositor name=comp ! "
     "videoconvert ! SINK SRC ! video/x-raw, framerate=(fraction)5/1, "
     "width=320, height=240 ! comp.",
     "clcompositor"),
    ("SRC ! video/x-raw,format=I420,framerate=(fraction)10/1,width=100,height=100 ! "
     "compositor name=comp ! videoconvert ! SINK SRC ! "
     "video/x-raw,format=I420,framerate=(fraction)5/1,width=320,height=240 ! comp.",
     "clcompositor"),
    ("compositor name=comp sink_1::alpha=0.5 sink_1::xpos=50 sink_1::ypos=50 ! videoconvert ! SINK "
     "SRC pattern=circular ! video/x-raw,format=BGRx ! comp. "
     "SRC pattern=spokes ! video/x-raw,width=100,height=100 ! videoconvert ! comp.",
     "clcompositor"),
    ("SRC ! video/x-bayer,format=bggr ! bayer2rgb ! videoconvert ! SINK", "cldebayer"),
    ("SRC ! videoconvert ! tee name=t ! queue ! SINK t. ! queue ! fakesink", "clconvertscale"),
    ("uridecodebin uri=CLIP ! queue ! videoscale ! video/x-raw,width=178,height=100 ! "
     "videoconvert ! SINK", "clconvertscale"),
    ("SRC ! videorate ! video/x-raw,framerate=15/1 ! videoconvert ! SINK", "clconvertscale"),
    ("filesrc location=clip.ogg ! decodebin name=d d. ! queue ! videoconvert ! "
     'textoverlay text="Room A" valignment=top ! videoconvert ! SINK',
     "clconvertscale clconvertscale"),

    ("SRC ! videobox left=20 top=-30 bottom=-30 fill=blue ! videoconvert ! SINK",
     "clconvertscale clconvertscale"),
    (f"SRC ! videoflip video-direction=90l ! {HD} ! SINK", "clconvertscale"),
    (f"SRC ! {HD} ! videocrop left=200 ! videoflip video-direction=180 ! videoconvert ! "
     "video/x-raw,format=BGRx ! videoscale method=lanczos ! "
     "video/x-raw,width=540,height=360 ! SINK",
     "clconvertscale"),
    ("SRC ! video/x-raw,width=320,height=240 ! videoscale ! videoflip video-direction=90r ! "
     "video/x-raw,width=180,height=240 ! SINK", "clconvertscale"),
    ("SRC ! videoscale ! videoflip video-direction=90r ! videoflip video-direction=90r ! SINK",
     "clconvertscale clconvertscale"),
    ("SRC ! videoflip video-direction=90r ! videocrop top=100 ! SINK",
     "clconvertscale clconvertscale"),
    ("SRC ! videoconvert ! video/x-raw,format=GRAY8 ! videoconvert ! video/x-raw,format=RGB ! SINK",
     "clconvertscale clconvertscale"),
    ("SRC ! video/x-raw,format=RGB,width=320 ! videoscale ! video/x-raw,width=40,height=30 ! "
     "videoscale ! video/x-raw,width=320,height=240 ! SINK", "clconvertscale clconvertscale"),
    ("SRC ! video/x-raw,format=RGB ! videocrop left=20 ! videoconvert ! videoscale ! "
     "video/x-raw,format=I420,width=300,height=240 ! SINK", "clconvertscale"),
    ("SRC ! videocrop left=100 right=100 ! capsfilter caps=video/x-raw,width=640,height=480 ! SINK",
     "clconvertscale"),
    ("SRC pattern=checkers-8 ! video/x-raw,format=RGB ! videoconvert ! queue ! "
     f"{HD},format=I420 ! SINK", "clconvertscale"),
    (f"SRC ! video/x-bayer,format=bggr ! queue ! bayer2rgb ! videoconvert ! {HD},format=RGB ! SINK",
     "cldebayer"),
    (f"SRC ! bayer2rgb ! {HD} ! SINK", "cldebayer"),
    ("SRC ! video/x-raw,format=BGRA ! rotate angle=0.5 ! SINK", "clwarp"),
    ("SRC ! video/x-raw,format=RGB,width=320,height=240 ! "
     f'cameraundistort alpha=0.7 settings="{SETTINGS}" ! videoscale ! {HD} ! SINK',
     "clwarp clconvertscale"),
    (f"SRC ! {HD} ! videoconvert ! videocrop left=-1 right=-1 top=-1 bottom=-1 ! "
     "video/x-raw,width=300,height=300 ! SINK", "clconvertscale videocrop"),
    ("SRC pattern=ball background-color=0x80204060 ! video/x-raw,format=RGBA ! "
     "videoconvert ! video/x-raw,format=RGB ! videoconvert ! video/x-raw,format=RGBA ! SINK",
     "clconvertscale clconvertscale"),
    ("SRC ! video/x-raw,width=320,height=240 ! videoscale ! "
     "video/x-raw,height=240,pixel-aspect-ratio=2/1 ! videoflip video-direction=90r ! SINK",
     "clconvertscale clconvertscale"),
    ("SRC ! videoconvert dither=none ! ( videoflip name=turn video-direction=vert ) ! SINK",
     "videoconvert clconvertscale"),
]
SWAPPED = (r"\b(cl[a-z]+scale|clwarp|cldebayer|clcompositor|video(?:convert|scale|flip|crop|box)"
           r"|compositor|rotate|perspective|cameraundistort|bayer2rgb)(?= )")
SINK = ("identity ! clconvertscale name=last ! video/x-raw,format=RGBA ! pngenc ! "
        "multifilesink location=picture.png")


class Suggestions(CommandTest):
    def picture(self):
        path = self.folder / "picture.png"
        pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        path.unlink()
        return pixels

    def test_each_gives_the_same_picture(self):
        source = "videotestsrc num-buffers=2 pattern=smpte-rp-219"
        self.launch(f"{source} ! theoraenc ! oggmux ! filesink location=clip.ogg")
        for typed, expected in PIPELINES:
            with self.subTest(typed):
                pipeline = (typed.replace("SRC", source).replace("SINK", SINK)
                            .replace("CLIP", (self.folder / "clip.ogg").as_uri()))
                text = self.doctor("profile", pipeline).stdout
                stock = self.picture()
                command = re.search(r"  (gst-launch-1.0 .*)\n\nIt has not", text, re.S)[1]
                names = re.findall(SWAPPED, command.replace("clconvertscale name=last", ""))
                self.assertEqual(" ".join(names), expected, command)
                self.run_command("sh", "-c", command)
                ours = self.picture()
                self.assertEqual(ours.shape, stock.shape, command)
                # The elements filter differently, so single edges may differ.
                self.assertLess(cv2.absdiff(ours, stock).mean(), 4, command)

    def test_the_rest_of_the_line_stays_as_it_was_typed(self):
        words = ["videotestsrc", "num-buffers=2", "!", "video/x-raw, format=(string)UYVY", "!",
                 "videoconvert", "name=a", "n-threads=2", "!", "videoscale", "method=0", "!",
                 "filesink", "location=my file's !name"]
        suggestion = self.ask("profile", *words)["suggestion"]
        self.assertEqual(suggestion,
                         "videotestsrc num-buffers=2 ! video/x-raw, format=(string)UYVY "
                         "! clconvertscale name=a n-threads=2 method=0 ! "
                         'filesink location="my file\'s !name"')
        (self.folder / "my file's !name").unlink()
        command = re.search(r"gst-launch-1.0 .*", self.doctor("profile", *words).stdout)[0]
        self.run_command(*shlex.split(command))
        self.assertTrue((self.folder / "my file's !name").exists())

    def test_the_older_name_of_a_turn_is_translated(self):
        for method, direction in (("clockwise", "90r"), ("5", "vert"), ("automatic", "auto")):
            pipeline = f"videotestsrc num-buffers=2 ! videoflip method={method} ! fakesink"
            self.assertIn(f"! clconvertscale video-direction={direction} !",
                          self.ask("profile", pipeline)["suggestion"])

    def test_caps_of_one_format_do_not_pass_to_another(self):
        suggestion = self.ask("profile", "videotestsrc num-buffers=2 ! videoconvert ! "
                              "video/x-raw,format=RGB,colorimetry=sRGB ! videoconvert ! "
                              "video/x-raw,format=I420 ! fakesink")["suggestion"]
        self.assertIn("clconvertscale ! video/x-raw,format=I420 !", suggestion)

    def test_rare_caps_and_quotes_survive(self):
        name = 'say "hi" now'
        result = self.ask("profile", "--try", "videotestsrc", "num-buffers=3", "!", "videoconvert",
                          "!", "filesink", f"location={name}", "fakesrc", "num-buffers=1", "!",
                          "meta/x-klv", "!", "fakesink")
        self.assertNotIn("error", result["tried"])
        self.assertIn("! meta/x-klv !", result["suggestion"])
        (self.folder / name).unlink()
        self.run_command("gst-launch-1.0", *shlex.split(result["suggestion"]))
        self.assertTrue((self.folder / name).exists())

    def test_an_element_with_a_setting_that_ours_lacks_is_left_alone(self):
        for element in ("videoscale sharpness=1.2", "videoconvert chroma-resampler=cubic",
                        "rotate off-edge-pixels=wrap", "videocrop left=-1"):
            result = self.ask("profile", f"videotestsrc num-buffers=2 ! {element} ! fakesink")
            self.assertIsNone(result["suggestion"], element)
            self.assertFalse(any("replacement" in each for each in result["elements"]), element)

    def test_a_try_runs_the_sinks_again_and_says_what_it_measured(self):
        pipeline = (f"videotestsrc num-buffers=5 ! {HD},format=UYVY ! videoconvert ! "
                    "video/x-raw,format=GRAY8 ! filesink append=true location=out")
        result = self.ask("profile", "--try", pipeline)
        tried = result["tried"]
        share = sum(each["share"] for each in result["elements"] if "replacement" in each)
        self.assertEqual((self.folder / "out").stat().st_size, 10 * 1280 * 720)
        self.assertGreater(min(tried["before-ms"], tried["after-ms"]), 0)
        self.assertEqual(tried["recommended"],
                         share > 0.05 and 1.05 * tried["after-ms"] < tried["before-ms"])
        self.assertIn("a second time", self.doctor("--help").stdout)

    def test_a_try_that_measures_nothing_recommends_nothing(self):
        result = self.ask("profile", "--try",
                          "videotestsrc num-buffers=1 ! videoconvert ! fakesink")
        self.assertEqual((result["tried"]["recommended"], result["tried"]["after-ms"]),
                         (False, None))
