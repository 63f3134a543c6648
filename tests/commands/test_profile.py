# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests cover clvideo-doctor profile.

An identity element that sleeps has a known least time, far above that of the others.
"""

import json
import os
import signal
import subprocess
import time

from support import SMALL, CommandTest

SLOW = "identity name=slow sleep-time=40000"
LIVE = "videotestsrc name=camera is-live=true ! video/x-raw,width=64,height=48,framerate=25/1"


class Profile(CommandTest):
    def profile(self, *words, **options):
        result = self.ask("profile", *words, **options)
        self.assertAlmostEqual(sum(each["share"] for each in result["elements"]), 1, delta=0.01)
        return result["slowest"], {each["name"]: each for each in result["elements"]}

    def assert_only_slow_is_charged(self, pipeline):
        slowest, elements = self.profile(pipeline)
        self.assertEqual(slowest, "slow")
        self.assertEqual((elements["slow"]["factory"], elements["slow"]["frames"]), ("identity", 5))
        self.assertGreater(elements["slow"]["frame-ms"], 39)
        self.assertGreater(elements["slow"]["share"], 0.6)
        return elements

    def test_an_element_is_not_charged_for_downstream(self):
        self.assert_only_slow_is_charged(f"{SMALL} ! identity ! {SLOW} ! fakesink")

    def test_nor_for_a_full_queue_behind_a_tee(self):
        elements = self.assert_only_slow_is_charged(
            f"{SMALL} ! tee name=t ! queue max-size-buffers=1 ! {SLOW} ! fakesink "
            "t. ! queue ! fakesink name=other")
        self.assertEqual(elements["other"]["frames"], 5)

    def test_nor_for_the_clock(self):
        self.assert_only_slow_is_charged(
            f"{SMALL},framerate=8/1 ! identity sync=true ! {SLOW} ! fakesink sync=true")

    def test_it_sees_into_bins_and_follows_late_pads(self):
        self.launch(f"{SMALL} ! jpegenc ! avimux ! filesink location=clip.avi")
        elements = self.assert_only_slow_is_charged(
            f"filesrc location=clip.avi ! decodebin ! ( {SLOW} ) ! fakesink")
        frames = {each["factory"]: each["frames"] for each in elements.values()}
        self.assertEqual(frames["jpegdec"], 5)
        self.assertNotIn("decodebin", frames)

    def test_a_parser_that_pulls_counts_its_frames(self):
        (self.folder / "frames").write_bytes(bytes(5 * 64 * 48))
        _, elements = self.profile("filesrc location=frames ! rawvideoparse name=parser "
                                   "format=gray8 width=64 height=48 ! fakesink")
        self.assertEqual(elements["parser"]["frames"], 5)

    def test_a_failure_keeps_the_times(self):
        result = self.ask("profile", f"{SMALL} ! {SLOW} error-after=4 ! fakesink", status=1)
        self.assertEqual(result["slowest"], "slow")
        self.assertIn("failed in slow", result["error"])

    def test_our_elements_have_stages(self):
        _, elements = self.profile(f"{SMALL} ! clyuv2rgb name=it backend=opencl ! filesink "
                                   "location=out", GST_CLVIDEO_MEMORY="discrete")
        for stage in ("upload-ms", "kernel-ms", "download-ms"):
            self.assertGreater(elements["it"][stage], 0, stage)
            self.assertLess(elements["it"][stage], elements["it"]["frame-ms"], stage)

    def test_it_names_a_replacement(self):
        text = self.doctor("profile", *"videotestsrc pattern=black num-buffers=4 ! "
                           "video/x-raw,format=UYVY,width=1280,height=720 ! "
                           "videoscale name=scaler method=lanczos ! "
                           "video/x-raw,width=1920,height=1080 ! fakesink".split()).stdout
        self.assertIn("The slowest element is scaler (videoscale)", text)
        self.assertIn("clconvertscale can replace scaler (videoscale)", text)

    def test_the_verdict_goes_by_the_sums_of_factories(self):
        many = " ! ".join(["identity sleep-time=20000"] * 4)
        pipeline = f"{SMALL} ! {many} ! filesink location=/dev/null"
        result = self.ask("profile", pipeline)
        self.assertEqual((result["factories"][0]["factory"], result["factories"][0]["count"]),
                         ("identity", 4))
        text = self.doctor("profile", pipeline).stdout
        self.assertIn("The slowest are the 4 identity elements", text)
        self.assertRegex(text, r"\d more, each under 0.5%")
        self.assertNotIn("filesink0", text)

    def test_an_aggregator_counts_the_frames_that_it_gives(self):
        _, elements = self.profile(f"compositor name=mix ! fakesink {SMALL} ! mix. {SMALL} ! mix.")
        self.assertEqual(elements["mix"]["frames"], 5)

    def test_a_slow_element_of_ours_gets_the_setting_that_matters_most(self):
        for caps, settings, advice in (
                ("format=I420", "method=lanczos", "method=bilinear"),
                ("format=I420_10LE,colorimetry=bt2100-pq", "", "color-management=none"),
                ("format=I420", "method=bilinear", "a smaller size")):
            _, elements = self.profile(
                f"videotestsrc num-buffers=1 ! video/x-raw,width=1280,height=720,{caps} ! "
                f"imagefreeze num-buffers=20 ! clconvertscale name=it {settings} ! "
                "video/x-raw,format=RGB,width=1000,height=700 ! fakesink")
            self.assertIn(advice, elements["it"]["advice"])

    def test_a_search_without_a_threshold_is_told_to_take_one(self):
        self.launch("videotestsrc num-buffers=1 ! video/x-raw,width=16,height=16 ! pngenc ! "
                    "filesink location=part.png")
        for setting, advice in (("", "a threshold"), ("threshold=0.9", "a smaller region")):
            _, elements = self.profile(
                "videotestsrc num-buffers=1 pattern=snow ! imagefreeze num-buffers=20 ! "
                f"cltemplatematch name=it method=mismatch template=part.png {setting} ! fakesink")
            self.assertIn(advice, elements["it"]["advice"])

    def test_seconds_end_a_live_stream(self):
        _, elements = self.profile("--seconds", "2", f"{LIVE} ! fakesink")
        self.assertGreater(elements["camera"]["frames"], 0)

    def test_a_stalled_pipeline_ends_with_a_hint(self):
        result = self.doctor("profile", "--seconds", "0.3",
                             "videotestsrc ! tee name=t ! fakesink t. ! fakesink", status=1)
        self.assertIn("a queue", result.stderr)

    def test_a_pipeline_without_a_tee_gets_no_advice_about_one(self):
        error = self.ask("profile", "--seconds", "0.3", "appsrc ! fakesink", status=1)["error"]
        self.assertIn("before the pipeline played", error)
        self.assertNotIn("tee", error)

    def start(self, *words):
        doctor = subprocess.Popen([self.doctor_path, "profile", "--json", *words], env=self.env,
                                  cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(doctor.communicate)
        self.addCleanup(doctor.kill)
        return doctor

    def fifo(self, name, held_open=False):
        """Nobody reads from it or writes to it."""
        os.mkfifo(self.folder / name)
        if held_open:
            self.addCleanup(os.close, os.open(self.folder / name, os.O_RDWR))
        return f"name=stuck location={name}"

    def test_a_stuck_element_is_named(self):
        stuck = "identity name=stuck sleep-time=600000000"
        # Each pipeline comes with whether the element is stuck on a buffer, whose time counts.
        pipelines = {
            f"{LIVE} ! videoflip method=clockwise ! {stuck} ! fakesink": True,
            f"{LIVE} ! videoflip method=clockwise ! {stuck} ! fakesink async=false": True,
            f"videotestsrc ! tee name=t ! queue ! fakesink t. ! queue ! {stuck} ! fakesink": True,
            f"videotestsrc ! queue ! filesink {self.fifo('unread', True)}": True,
            f"{LIVE} ! fakesink filesrc {self.fifo('silent', True)} ! fakesink async=false": False,
            f"videotestsrc ! ( filesink {self.fifo('no-reader')} )": False,
            f"{LIVE} ! fakesink filesrc {self.fifo('no-writer')} ! fakesink": False}
        # Each run takes twelve seconds, nearly all of it asleep, so they run side by side.
        self.ask("profile", f"{SMALL} ! fakesink")
        doctors = {each: self.start("--seconds", "2", each) for each in pipelines}
        for pipeline, doctor in doctors.items():
            with self.subTest(pipeline):
                result = json.loads(doctor.communicate(timeout=30)[0])
                self.assertEqual((doctor.returncode, result.get("stalled")), (1, "stuck"))
                self.assertIn("stalled in stuck", result["error"])
                self.assertNotIn("tee", result["error"])
                if pipelines[pipeline]:
                    self.assertEqual(result["slowest"], "stuck")
                    self.assertGreater(result["elements"][0]["share"], 0.9)

    def test_a_sink_is_charged_for_a_slow_reader(self):
        os.mkfifo(self.folder / "disk")
        # A frame is four times as large as the FIFO's buffer.
        doctor = self.start("videotestsrc num-buffers=6 ! video/x-raw,format=GRAY8,width=512,"
                            "height=512 ! filesink name=slow location=disk")
        with open(self.folder / "disk", "rb") as disk:
            while disk.read(512 * 512):
                time.sleep(0.1)
        result = json.loads(doctor.communicate(timeout=30)[0])
        self.assertEqual((doctor.returncode, result["slowest"]), (0, "slow"))
        self.assertGreater(result["elements"][0]["frame-ms"], 50)

    def test_ctrl_c_ends_a_start_that_is_stuck(self):
        os.mkfifo(self.folder / "sign")
        # The sinks start first. So the source is next when this test's open() returns.
        doctor = self.start(f"filesrc {self.fifo('no-writer')} ! filesink location=sign")
        with open(self.folder / "sign", "rb"):
            doctor.send_signal(signal.SIGINT)
            result = json.loads(doctor.communicate(timeout=30)[0])
        self.assertEqual((doctor.returncode, result["stalled"]), (1, "stuck"))

    def test_ctrl_c_ends_it_with_a_result(self):
        pipeline = f"{LIVE} ! filesink location=/dev/stderr buffer-mode=unbuffered"
        with subprocess.Popen([self.doctor_path, "profile", "--json", pipeline], env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as doctor:
            doctor.stderr.read(100_000)
            doctor.send_signal(signal.SIGINT)
            output, _ = doctor.communicate(timeout=60)
        self.assertEqual(doctor.returncode, 0)
        self.assertIn("camera", [each["name"] for each in json.loads(output)["elements"]])

    def test_mistakes_are_named(self):
        for words, status, cause in (
                ([], 2, "takes a pipeline"),
                (["videotestsrc ! nonesuch"], 2, "nonesuch"),
                (["--seconds", "-1", "videotestsrc ! fakesink"], 2, "--seconds"),
                (["filesrc location=absent.avi ! fakesink"], 1, "absent.avi"),
                (["videotestsrc num-buffers=0 ! fakesink"], 1, "No buffer")):
            self.assertIn(cause, self.doctor("profile", *words, status=status).stderr)
