# SPDX-License-Identifier: LGPL-2.1-or-later
"""The tests of commands share these helpers."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
APPLICATION = SOURCE / "tests/commands/application.py"
SMALL = "videotestsrc num-buffers=5 ! video/x-raw,format=UYVY,width=128,height=48"


class CommandTest(unittest.TestCase):
    """Each test has an empty folder and an empty cache."""

    doctor_path = os.environ.get("CLVIDEO_TEST_DOCTOR")

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.env = {**os.environ, "GST_CLVIDEO_CACHE_DIR": str(self.folder / "cache")}
        # Commands use the real probe, which the library finds by itself.
        self.env.pop("GST_CLVIDEO_PROBE", None)

    def run_command(self, *command, status=0, stdin="", **env):
        result = subprocess.run(command, cwd=self.folder, env={**self.env, **env}, text=True,
                                capture_output=True, input=stdin, timeout=600)
        self.assertEqual(result.returncode, status, f"{command}\n{result.stdout}{result.stderr}")
        return result

    def launch(self, pipeline, **env):
        return self.run_command("gst-launch-1.0", *pipeline.split(), status=0, **env)

    def host(self, *arguments, status=0, **env):
        # The system's Python is the one that has the distribution's gi and cv2.
        output = self.run_command("/usr/bin/python3", "-B", APPLICATION, *arguments, status=status,
                                  **env).stdout
        return json.loads(output) if status == 0 else None

    def error_of(self, pipeline, **env):
        """gst-launch 1.22 never exits if an error comes just before its main loop starts."""
        return self.host("play_to_an_error", pipeline, **env)

    def trace(self, pipeline, tracers="clvideo", **env):
        """Returns the log."""
        env = {"GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_COLOR_MODE": "off", **env}
        return self.launch(pipeline, GST_TRACERS=tracers, **env).stderr

    def doctor(self, *words, **options):
        return self.run_command(self.doctor_path, *words, **options)

    def ask(self, *words, **options):
        return json.loads(self.doctor(*words, "--json", **options).stdout)

    @staticmethod
    def simulating(device, **more):
        return {"LD_PRELOAD": os.environ["CLVIDEO_TEST_SIM"], "CLVIDEO_SIM": device, **more}
