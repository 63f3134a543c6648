# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests cover the clvideo tracer, the stock tracers, and the doctor's report on a log."""

import json
import re

from support import SMALL, CommandTest

CHAIN = (SMALL + " ! clyuv2rgb name=a backend={0} ! clhoggrad name=b backend={0} ! "
         "filesink location=out")


def records(log, name):
    return [dict(re.findall(r"([\w-]+)=\(\w+\)([^,;]*)", line))
            for line in log.splitlines() if f":0:: {name}, " in line]


def line(name, thread=1, **fields):
    values = ", ".join(f"{key}=({'string' if isinstance(value, str) else 'guint64'}){value}"
                       for key, value in fields.items())
    return f"0:00:00.1 7 0x{thread:x} TRACE GST_TRACER :0:: clvideo-{name}, {values};\n"


class Tracer(CommandTest):
    def test_each_frame_and_each_download_has_a_record(self):
        for backend, memory, downloads in (("cpu", "shared", 0), ("opencl", "shared", 0),
                                           ("opencl", "discrete", 5)):
            log = self.trace(CHAIN.format(backend), GST_CLVIDEO_MEMORY=memory)
            frames = records(log, "clvideo-frame")
            self.assertEqual([(each["element"], each["backend"]) for each in frames],
                             [("a", backend), ("b", backend)] * 5)
            times = [str(n * 10**9 // 30) for n in range(5)]
            self.assertEqual([each["pts"] for each in frames[::2]], times)
            self.assertEqual(frames, sorted(frames, key=lambda each: int(each["ts"])))
            for each in frames:
                self.assertGreater(int(each["kernel"]), 0)
                self.assertLessEqual(int(each["upload"]) + int(each["kernel"]), int(each["total"]))
            self.assertEqual([(each["element"], each["pts"])
                              for each in records(log, "clvideo-download")],
                             [("b", time) for time in times[:downloads]])

    def test_the_stock_tracers_work_beside_it(self):
        log = self.trace(CHAIN.format("opencl"), "latency(flags=element);rusage;leaks;clvideo")
        timed = [each["element"] for each in records(log, "element-latency")]
        self.assertEqual(timed.count("b"), 5)
        self.assertTrue(records(log, "proc-rusage"))
        self.assertEqual(records(log, "object-alive"), [])
        # The tracers share a clock, so each frame began before the stock tracer saw it leave.
        left = [each for each in records(log, "element-latency") if each["element"] == "b"]
        began = [each for each in records(log, "clvideo-frame") if each["element"] == "b"]
        for ours, theirs in zip(began, left):
            self.assertLess(int(ours["ts"]), int(theirs["ts"]))


class Report(CommandTest):
    def report(self, log, *words, **options):
        (self.folder / "log").write_bytes(log if isinstance(log, bytes) else log.encode())
        return self.ask("report", "log", *words, **options)

    def test_figures_are_those_of_the_log(self):
        log = ""
        for n in range(1, 201):
            start = n * 10**9
            log += line("frame", element="my, \"odd\" name", backend="opencl", pts=n, ts=start,
                        upload=10**6, kernel=n * 10**4, total=n * 10**4 + 2 * 10**6)
            # The next element waits for this download, which is not its own work.
            log += line("download", thread=2, element="my, \"odd\" name", pts=n, ts=start + 10**7,
                        time=5 * 10**6)
            log += line("frame", thread=2, element="next", backend="cpu", pts=n, ts=start + 10**7,
                        upload=0, kernel=10**6, total=6 * 10**6)
        report = self.report(log, "--trace", "timeline.json")
        first, second = report["elements"]
        self.assertEqual(first["element"], "my, \"odd\" name")
        self.assertEqual((first["kernel"]["median-ms"], first["kernel"]["p99-ms"]), (1, 1.98))
        self.assertAlmostEqual(first["download"]["share"], 5 / 8)
        self.assertEqual((second["other"]["median-ms"], second["kernel"]["share"]), (0, 1))
        self.assertEqual(report["slowest"]["stage"], "download")

        events = json.loads((self.folder / "timeline.json").read_text())["traceEvents"]
        downloads = [each for each in events if each["name"] == "download"]
        self.assertEqual((len(downloads), downloads[0]["ts"], downloads[0]["dur"]),
                         (200, 1010000, 5000))

    def test_an_untidy_log_reads_as_a_clean_one(self):
        coloured = self.trace(CHAIN.format("opencl"), "latency;clvideo;rusage",
                              GST_DEBUG_COLOR_MODE="on", GST_CLVIDEO_MEMORY="discrete")
        self.assertIn("\x1b[", coloured)
        clean = "".join(each + "\n" for each in re.sub("\x1b\\[[0-9;]*m", "", coloured).splitlines()
                        if re.search(r":0:: clvideo-\w+, ", each))
        expected = self.report(clean)
        self.assertEqual([each["total"]["count"] for each in expected["elements"]], [5, 5])
        cut = clean + clean.splitlines()[0][:-3]
        for log in (coloured, cut, clean.replace("\n", "\r\n"), clean.encode("utf-16"),
                    b"\xff\xfe noise\n" + clean.encode()):
            self.assertEqual(self.report(log), expected)

    def test_a_long_line_of_pointers_does_not_stall_the_report(self):
        record = line("map", element="a", pts=0, ts=0, time=1)
        self.assertEqual(self.report("0x1 " * 250_000 + "clvideo-;" + record), self.report(record))

    def test_a_slow_kernel_is_named(self):
        log = self.trace("videotestsrc num-buffers=5 ! video/x-raw,format=UYVY ! "
                         "clyuv2rgb name=slow backend=opencl timeout=0 ! "
                         "clhoggrad backend=cpu ! fakesink",
                         **self.simulating("c66x", CLVIDEO_SIM_SLOWDOWN="100"))
        self.assertEqual(self.report(log)["slowest"],
                         {"element": "slow", "backend": "opencl", "stage": "kernel"})

    def test_no_log_or_no_record_says_what_to_do(self):
        self.assertIn("GST_TRACERS=clvideo", self.report("nothing\n", status=1)["error"])
        self.assertIn("No such file", self.ask("report", "absent", status=1)["error"])
        self.assertIn("directory", self.ask("report", ".", status=1)["error"])
