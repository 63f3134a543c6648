# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests cover the commands of clvideo-doctor that use a device."""

import concurrent.futures
import json

from support import CommandTest

CONVERTER = ("--element", "clyuv2rgb", "--format", "UYVY")


class Doctor(CommandTest):
    def test_devices_gives_each_its_profile_and_routes(self):
        for device, routes in (("vivante", ["vivante-wrap", "host-pointer"]), ("c66x", []),
                               ("mali", ["arm-import"]), ("discrete-gpu", []),
                               ("integrated-gpu", ["external-memory", "host-pointer"])):
            found = self.ask("devices", **self.simulating(device))["devices"][0]
            self.assertEqual((found["profile"], found["import-routes"]), (device, routes))
        self.assertRegex(self.doctor("devices", **self.simulating("vivante")).stdout,
                         r"(?s)Simulated Vivante.*EMBEDDED_PROFILE.*Memory +96 MiB")

    def test_with_no_device_it_says_what_is_missing(self):
        vendors = self.folder / "vendors"
        vendors.mkdir()
        for command in ("devices", "check", "warm"):
            error = self.ask(command, status=1, OCL_ICD_VENDORS=str(vendors))["error"]
            self.assertIn("No driver is listed", error)
        (vendors / "gone.icd").write_text("libgone.so\n")
        result = self.doctor("bench", *CONVERTER, "-s", "64x48", status=1,
                             OCL_ICD_VENDORS=str(vendors))
        self.assertIn("gone.icd", result.stderr)
        self.assertIn("Use the CPU", result.stdout)

    def test_a_driver_that_fails_at_its_start_is_diagnosed(self):
        commands = (["devices"], *([name, *CONVERTER, "--size", "64x48"]
                                   for name in ("check", "bench", "warm")))
        faults = {"crash": "ended by a signal", "hang": "hung for 15 s",
                  "exit": "status 3 while it listed.*cannot open its device"}
        # The hangs take 15 seconds each, so the commands run side by side.
        with concurrent.futures.ThreadPoolExecutor(len(commands)) as pool:
            runs = {(words[0], fault): pool.submit(
                self.doctor, *words, "--json", status=1,
                **self.simulating("mali", CLVIDEO_SIM_FAULT="start:" + fault))
                for fault in faults for words in commands}
        for (command, fault), run in runs.items():
            with self.subTest(command=command, fault=fault):
                result = json.loads(run.result().stdout)
                for text in (result["error"], run.result().stderr):
                    self.assertRegex(text, "tried in a helper process.*" + faults[fault])
                if command == "bench":
                    self.assertGreater(result["results"][0]["cpu"]["frame-ms"], 0)

    def test_a_device_whose_compiler_crashes_is_still_listed(self):
        broken = self.simulating("mali", CLVIDEO_SIM_FAULT="build:crash")
        self.assertEqual(self.ask("devices", **broken)["devices"][0]["profile"], "mali")
        for command in ("check", "bench", "warm"):
            error = self.ask(command, *CONVERTER, "--size", "64x48", status=1, **broken)["error"]
            self.assertRegex(error, "signal.*built a kernel for Simulated Mali")

    def test_check_passes_good_kernels_and_names_a_wrong_one(self):
        self.assertEqual(self.ask("check", *CONVERTER, **self.simulating("mali"))["passed"], 2)
        result = self.ask("check", *CONVERTER, status=1,
                          **self.simulating("mali", CLVIDEO_SIM_WRONG="LANES=8"))
        self.assertEqual([(each["shape"], bool(each["failure"])) for each in result["checks"]],
                         [("small-gpu", False), ("large-gpu", True)])

    def test_check_covers_the_detector(self):
        result = self.ask("check", "--element", "clhogdetect", "--format", "NV12",
                          **self.simulating("mali"))
        self.assertEqual((result["passed"], result["failed"]), (2, 0))

    def test_check_reaches_both_of_a_large_gpus_ways_to_search(self):
        for kernel in ("sum_and_bound", "sum_windows"):
            result = self.ask("check", "--element", "cltemplatematch", "--set", "method=sqdiff",
                              status=1, **self.simulating("discrete-gpu", CLVIDEO_SIM_WRONG=kernel))
            failures = {each["shape"]: each["failure"] for each in result["checks"]}
            self.assertIn("self-check", failures["large-gpu"] or "passed", kernel)

    def test_bench_sends_a_slow_dsp_to_the_cpu(self):
        result = self.ask("bench", *CONVERTER, "--size", "640x480",
                          **self.simulating("c66x", CLVIDEO_SIM_SLOWDOWN="100"))
        (row,) = result["results"]
        self.assertEqual((row["work"], row["backend"]), ("clyuv2rgb, 640x480 UYVY to BGRx", "cpu"))
        self.assertIn(row["limit"], ("memory", "arithmetic", "launches"))
        self.assertGreater(min(row["opencl"].values()), 0)
        self.assertGreater(result["device"]["bytes-per-second"], 0)

    def test_bench_takes_every_element_that_has_the_format(self):
        result = self.ask("bench", "--format", "NV12", "--size", "64x128")
        self.assertEqual([row["work"].split(",")[0] for row in result["results"]],
                         ["clconvertscale", "cltensor", "clwarp", "clcompositor", "cloverlay",
                          "clyuv2rgb", "clhoggrad", "clhogdetect", "cltemplatematch"])
        self.assertTrue(all(row["opencl"]["kernel-ms"] > 0 for row in result["results"]))

    def test_after_warm_a_pipeline_needs_no_compiler(self):
        pipeline = ("videotestsrc num-buffers=80 ! video/x-raw,format=UYVY,width=320,height=240 ! "
                    "clyuv2rgb backend=opencl ! fakesink")
        broken = self.simulating("mali", CLVIDEO_SIM_NO_COMPILER="1")
        self.assertIn("CL_BUILD_PROGRAM_FAILURE", self.error_of(pipeline, **broken))
        self.doctor("warm", *CONVERTER, "--size", "320x240", **self.simulating("mali"))
        before = sorted((self.folder / "cache").iterdir())
        self.launch(pipeline, **broken)
        self.assertEqual(sorted((self.folder / "cache").iterdir()), before)
        self.assertIn("Cannot write", self.ask("warm", status=1,
                                               GST_CLVIDEO_CACHE_DIR="/dev/null/x")["error"])

    def test_mistakes_are_named(self):
        for status, words, cause in (
                (2, [], "Name a command"), (2, ["bench", "--size", "16385x2"], "16384"),
                (2, ["bench", "--size", "big"], "big"), (2, ["bench", "--set", "a=1"], "--element"),
                (2, ["bench", "--element", "fakesink"], "no element"),
                (2, ["bench", "--format", "v210 ! x"], "v210 ! x"),
                (2, ["check", *CONVERTER, "--set", "device=gpu"], "--device"),
                (2, ["bench", "-e", "clconvertscale", "--output-size", "0x2"], "--output-size"),
                (2, ["bench", "-e", "clconvertscale", "--output", "UYVY"], "nothing to do"),
                (2, ["bench", "--trace", "file"], "for report"),
                (2, ["report", "/dev/null", "--trace", "/dev/null"], "overwrite"),
                (1, ["devices", "--device", "nonesuch"], "This machine has"),
                (2, ["check", *CONVERTER, "--output", "NV12"], "cannot make"),
                (2, ["check", *CONVERTER, "--set", "colour=1"], "colour=1"),
                (2, ["check", "-e", "clhoggrad", "--set", "bins=99"], "no value for bins")):
            self.assertIn(cause, self.doctor(*words, status=status).stderr)
