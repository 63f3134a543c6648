"""The elements never harm the process that hosts them. Every test runs a real child process."""

import os
import pathlib
import time

from support import APPLICATION, SOURCE, CommandTest


class HostTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.env.pop("GST_CLVIDEO_DEVICE", None)
        self.env["OCL_ICD_VENDORS"] = "pocl.icd"
        self.library = pathlib.Path(self.doctor_path).parents[1] / "lib"
        self.log = self.folder / "starts"
        self.env["CLVIDEO_SIM_START_LOG"] = str(self.log)
        self.builds = self.folder / "builds"
        self.builds.touch()
        self.env["CLVIDEO_SIM_BUILD_LOG"] = str(self.builds)

    def drivers(self):
        """Yields an environment for each driver, and whether the application then loads it."""
        yield {}, False
        yield {"GST_CLVIDEO_DEVICE": "cpu"}, True
        yield self.simulating("discrete-gpu"), True

    def started_in(self):
        """Returns the processes in which the simulated driver has started."""
        return [int(line) for line in self.log.read_text().split()]

    def compiled_in(self):
        """Returns the process of each compilation since the last call."""
        processes = [int(line) for line in self.builds.read_text().split()]
        self.builds.write_text("")
        return processes

    def assert_ends(self, process):
        status = pathlib.Path(f"/proc/{process}/cmdline")
        for _ in range(6000):
            if not status.exists() or not status.read_bytes():
                return
            time.sleep(0.01)
        self.fail("the helper still runs")


class Imports(HostTest):
    def test_errors_after_any_first_import(self):
        for module in ("", "cv2", "PIL.Image"):
            (result,) = self.host("play", "device=gpu", IMPORT_FIRST=module)
            self.assertEqual(result["backend"], "cpu")
            self.assertIn('No OpenCL device matches "gpu"', result["messages"][0])

    def test_every_element_plays_seeks_and_stops_after_cv2(self):
        frames = self.host("cycle", "100", IMPORT_FIRST="cv2")
        self.assertEqual(len(frames), 4 * len(list(SOURCE.glob("docs/cl*.md"))))
        for name, counts in frames.items():
            backend = name.split()[1]
            self.assertGreaterEqual(sum(counts.values()), 100, name)
            if backend != "offload":
                self.assertEqual(counts["cpu" if backend == "opencl" else "opencl"], 0, name)


class Exit(HostTest):
    def test_an_autoplugged_element_exits_cleanly(self):
        pipeline = ("-q filesrc location=/dev/zero num-buffers=1 blocksize=6144 ! video/x-bayer,"
                    "format=bggr12le,width=64,height=48,framerate=30/1 ! autovideoconvert ! "
                    "video/x-raw ! identity sleep-time={} ! fakesink")
        for env, loads in self.drivers():
            for run in range(12):
                # The longer waits outlast the probe, and end while the driver starts in this
                # process.
                self.launch(pipeline.format(run * 50000 if loads else 0), **env)

    def test_the_main_thread_exits_while_the_driver_starts_for_another(self):
        for env, loads in self.drivers():
            for delay in ("0", "0.01", "0.03", "0.2") if loads else ("0",):
                result = self.host("exit_while_loading", "", delay, **env)
                self.assertEqual((result["backend"], result["driver-loaded"]), ("cpu", loads))

    def test_it_neither_waits_for_the_probe_nor_leaves_it_behind(self):
        env = self.simulating("mali", CLVIDEO_SIM_FAULT="start:hang")
        self.assertEqual(self.host("exit_once_written", self.log, **env)["backend"], "cpu")
        self.assert_ends(self.started_in()[0])

    def test_it_neither_waits_for_a_build_nor_leaves_it_behind(self):
        # A wait would last for the two minutes that a build may take.
        self.run_command("timeout", "100", "/usr/bin/python3", "-B", APPLICATION,
                         "exit_once_written", self.builds,
                         **self.simulating("mali", CLVIDEO_SIM_FAULT="later-build:hang"))
        self.assert_ends(self.compiled_in()[0])

    def test_a_driver_that_exits_in_the_process_is_not_delayed(self):
        # A wait for the driver's own thread would last until the alarm.
        for action in ("exit", "exit-on-thread"):
            self.run_command("timeout", "60", "/usr/bin/python3", "-B", APPLICATION, "play", "",
                             status=3, GST_CLVIDEO_PROBE=os.devnull,
                             **self.simulating("mali", CLVIDEO_SIM_FAULT="later-build:" + action))


class Signals(HostTest):
    def test_every_disposition_is_the_applications(self):
        no_probe = {"GST_CLVIDEO_PROBE": os.devnull, **self.simulating("c66x")}
        for env, loads in (*self.drivers(), (self.simulating("c66x"), True), (no_probe, True)):
            result = self.host("handle_signals", "", **env)
            self.assertEqual((result["changed"], result["arrived"]), ([], 3), env)
            self.assertEqual((result["driver-loaded"], result["messages"]), (loads, []))


class Fork(HostTest):
    def test_the_child_runs_on_the_cpu_and_says_why(self):
        for env, _ in self.drivers():
            for moment in ("building", "settled"):
                auto, opencl = self.host("fork", "", moment, **env)
                self.assertEqual((auto["flow"], auto["frames-cpu"], opencl["flow"]),
                                 ("ok", 1, "error"))
                self.assertIn("forked", auto["reason"])
                self.assertIn("forked", opencl["reason"])


class Probe(HostTest):
    def test_a_driver_that_fails_there_never_starts_in_the_application(self):
        for fault, words in (("start:exit", "status 3 while it listed.*cannot open its device"),
                             ("build:crash", "signal.*built a kernel for Simulated Mali"),
                             ("launch:exit", "status 3 while it ran a kernel"),
                             ("start:hang", "hung for 15 s")):
            self.log.write_text("")
            auto, opencl = self.host("play", "", "backend=opencl",
                                     GST_CLVIDEO_CACHE_DIR=os.devnull,
                                     **self.simulating("mali", CLVIDEO_SIM_FAULT=fault))
            self.assertEqual((auto["backend"], auto["failed"], opencl["failed"]),
                             ("cpu", False, True))
            for text in (auto["reason"], *auto["messages"], opencl["messages"][0]):
                self.assertRegex(text, words)
            self.assertEqual(len(auto["messages"]), 1)
            self.assertEqual(len(self.started_in()), 1)
            self.assertNotIn(auto["pid"], self.started_in())

    def test_video_outlives_a_compiler_that_cannot_write(self):
        (result,) = self.host("play_with_a_full_disk", "device=cpu",
                              POCL_CACHE_DIR=str(self.folder / "pocl"))
        self.assertEqual((result["backend"], result["driver-loaded"]), ("cpu", False))
        self.assertIn("helper process", result["reason"])

    def test_it_runs_once_and_then_the_device_is_used(self):
        results = self.host("play", "backend=offload", "backend=opencl", "",
                            **self.simulating("mali"))
        self.assertEqual([result["backend"] for result in results[:2]], ["opencl", "opencl"])
        # The driver starts in the probe, in the application, and then in helpers that only build.
        _, application, *later = self.started_in()
        self.assertEqual((application, set(later)), (results[0]["pid"], set(self.compiled_in())))

    def test_without_it_the_device_is_used_all_the_same(self):
        (result,) = self.host("play", "backend=opencl", GST_CLVIDEO_PROBE=os.devnull,
                              **self.simulating("mali"))
        self.assertEqual((result["backend"], self.started_in()), ("opencl", [result["pid"]]))

    def test_it_is_found_after_a_change_of_folder(self):
        (self.folder / "relative").symlink_to(self.library)
        (result,) = self.host("play_after_chdir", "", LD_LIBRARY_PATH="relative",
                              **self.simulating("mali", CLVIDEO_SIM_FAULT="start:crash"))
        self.assertRegex(result["reason"], "helper process.*signal")

    def test_auto_pays_nothing_for_a_device_that_is_only_the_cpu(self):
        (result,) = self.host("play", "")
        self.assertEqual((result["backend"], result["driver-loaded"], result["messages"]),
                         ("cpu", False, []))
        self.assertIn("only the CPU again", result["reason"])
        self.assertFalse((self.folder / "cache").exists())

    def test_other_backends_still_get_that_device(self):
        backends = ["auto", "opencl", "auto", "offload"]
        self.assertEqual(self.host("switch_backends", *backends), ["cpu", "opencl"] * 2)


class Builds(HostTest):
    def test_the_application_compiles_nothing(self):
        for cache in (str(self.folder / "cache"), os.devnull):
            (result,) = self.host("play", "backend=opencl", GST_CLVIDEO_CACHE_DIR=cache,
                                  **self.simulating("mali"))
            self.assertEqual((result["backend"], result["messages"]), ("opencl", []))
            processes = self.compiled_in()
            self.assertTrue(processes and result["pid"] not in processes, processes)

    def test_video_outlives_a_compiler_and_no_later_start_tries_again(self):
        for action, words in (("crash", "signal"), ("exit", "status 3.*cannot open its device")):
            env = self.simulating("mali", CLVIDEO_SIM_FAULT="later-build:" + action,
                                  GST_CLVIDEO_CACHE_DIR=str(self.folder / action))
            # A Mali has two variants, and so two programs to try.
            for tries in (2, 0):
                (result,) = self.host("play", "", **env)
                self.assertEqual((result["backend"], result["failed"]), ("cpu", False))
                (warning,) = result["messages"]
                self.assertRegex(warning, f"helper process.*{words}.*delete the file .*{action}")
                self.assertEqual(len(self.compiled_in()), tries)

    def test_a_crash_costs_only_its_variant(self):
        for option, shape in (("STAGED=0", "large-gpu"), ("STAGED=1", "small-gpu")):
            (result,) = self.host("play", "backend=opencl", **self.simulating(
                "mali", CLVIDEO_SIM_FAULT="later-build:crash", CLVIDEO_SIM_FAULT_OPTION=option,
                GST_CLVIDEO_CACHE_DIR=str(self.folder / shape)))
            self.assertEqual((result["backend"], result["messages"]), ("opencl", []))
            self.assertIn(shape, result["kernel-shape"])

    def test_no_guard_runs_meanwhile(self):
        env = self.simulating("mali", CLVIDEO_SIM_FAULT="later-build:hang")
        threads = self.host("threads_once_written", self.builds, **env)
        self.assertIn("clvideo:helper", threads)
        self.assertNotIn("clvideo:guard", threads)


class Mesa(HostTest):
    def test_a_hidden_gpu_is_explained(self):
        self.env.pop("RUSTICL_ENABLE", None)
        for helper in ({}, {"GST_CLVIDEO_PROBE": os.devnull}):
            (result,) = self.host("play", "", **self.simulating("panfrost", **helper))
            self.assertRegex(result["reason"], "RUSTICL_ENABLE.*panfrost.*v3d")
            self.assertNotIn("Install", result["reason"])
        doctor = self.doctor("devices", status=1, **self.simulating("panfrost"))
        self.assertIn("RUSTICL_ENABLE", doctor.stderr)

    def test_its_copies_are_counted(self):
        (result,) = self.host("play", "backend=opencl",
                              **self.simulating("panfrost", RUSTICL_ENABLE="panfrost"))
        self.assertEqual((result["backend"], result["profile"]), ("opencl", "rusticl"))
        self.assertGreaterEqual(result["uploads"], result["frames-opencl"])


class Shortage(HostTest):
    def test_of_descriptors_is_named_and_does_not_last(self):
        for free in ("0", "1"):
            short, later = self.host("play_with_few_descriptors", free)
            (warning,) = short["messages"]
            for text in (short["reason"], warning):
                self.assertRegex(text, "Too many open files.*file descriptors")
            self.assertEqual((short["backend"], later["backend"]), ("cpu", "opencl"))

    def test_ten_free_descriptors_are_enough(self):
        short, _ = self.host("play_with_few_descriptors", "10")
        self.assertEqual((short["backend"], short["messages"]), ("opencl", []))

    def test_that_keeps_the_driver_from_loading_is_named(self):
        wrapper = self.folder / "limited"
        # The loader needs a descriptor for its folder and one for a file. LLVM alone has 100 MB.
        for limit, cause in (("-n 4", "1 free file descriptors"), ("-v 90000", "ulimit -v")):
            wrapper.write_text(f'#!/bin/sh\nexec 3>&-\nulimit {limit}\nexec "$HELPER" "$@"\n')
            wrapper.chmod(0o700)
            (result,) = self.host("play", "", GST_CLVIDEO_PROBE=str(wrapper),
                                  OCL_ICD_VENDORS="/etc/OpenCL/vendors",
                                  HELPER=str(self.library / "gst-clvideo/clvideo-probe"))
            self.assertIn(cause, result["reason"])
            self.assertEqual((result["backend"], len(result["messages"])), ("cpu", 1))


class Memory(HostTest):
    def test_a_failed_allocation_names_its_size(self):
        # The address space has room for the input, but not for the output.
        error = self.host(
            "play_with_little_memory", "1536000000", "filesrc location=/dev/zero num-buffers=1 "
            "blocksize=196000000 ! video/x-raw,format=GRAY8,width=14000,height=14000,framerate=1/1 "
            "! clhoggrad backend=cpu ! fakesink")
        self.assertIn("not enough memory for an output frame of 1960000000 bytes", error)
