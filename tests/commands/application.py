"""This application hosts the elements. Usage: application.py SCENARIO [ARGUMENT]...

It first imports the modules that IMPORT_FIRST names, and prints its findings as JSON.
"""

import contextlib
import ctypes
import importlib
import json
import os
import pathlib
import resource
import signal
import sys
import threading
import time

for module in os.environ.get("IMPORT_FIRST", "").split():
    importlib.import_module(module)
importlib.import_module("gi").require_version("Gst", "1.0")
Gst = importlib.import_module("gi.repository.Gst")
Gst.init(None)

SIZE = "width=128,height=64,framerate=30/1"
NV12 = "video/x-raw,format=NV12"
OTHER_INPUTS = {"cldebayer": "video/x-bayer,format=rggb", "clhoggrad": "video/x-raw,format=GRAY8",
                "clhogdetect": "video/x-raw,format=GRAY8",
                "cltemplatematch": "video/x-raw,format=GRAY8"}
# Without a setting, these elements would have nothing to do.
SETTINGS = {"clconvertscale": "video-direction=horiz", "clhogdetect": "min-height=64",
            "cloverlay": "masks=8,8,32,32", "clwarp": "angle=10"}
LIBC = ctypes.CDLL(None)


class Player:
    def __init__(self, properties="", element="clyuv2rgb"):
        self.pipeline = Gst.parse_launch(f"videotestsrc ! {OTHER_INPUTS.get(element, NV12)},"
                                         f"{SIZE} ! {element} name=it {SETTINGS.get(element, '')} "
                                         f"{properties} ! fakesink sync=true")
        self.element = self.pipeline.get_by_name("it")
        self.messages = []
        self.failed = False

    def stat(self, name):
        return self.element.get_property("stats").get_value(name)

    def frames(self):
        return self.stat("frames-cpu") + self.stat("frames-opencl")

    def play_until(self, condition):
        """Plays until the condition is true or an error occurs."""
        self.pipeline.set_state(Gst.State.PLAYING)
        while not self.failed and not condition():
            message = self.pipeline.get_bus().timed_pop_filtered(
                Gst.MSECOND, Gst.MessageType.WARNING | Gst.MessageType.ERROR)
            if message:
                self.failed = message.type == Gst.MessageType.ERROR
                parse = message.parse_error if self.failed else message.parse_warning
                self.messages.append(parse()[0].message)
        return self

    def settle(self):
        self.play_until(lambda: self.stat("settled"))
        # A warning may come just before the last frame.
        last = self.frames()
        return self.play_until(lambda: self.frames() > last + 1)

    def stop(self):
        self.pipeline.set_state(Gst.State.NULL)
        names = ("backend", "reason", "frames-cpu", "frames-opencl", "kernel-shape",
                 "profile", "uploads")
        return {**{name: self.stat(name) for name in names}, "messages": self.messages,
                "failed": self.failed, "pid": os.getpid(), "driver-loaded": driver_is_loaded()}


def driver_is_loaded():
    return "libpocl" in pathlib.Path("/proc/self/maps").read_text()


def dispositions():
    """The handler is the first member of struct sigaction."""
    action = (ctypes.c_void_p * 32)()
    return {number: action[0] for number in signal.valid_signals()
            if LIBC.sigaction(number, None, action) == 0}


def play(*settings):
    return [Player(properties).settle().stop() for properties in settings]


def play_to_an_error(description):
    pipeline = Gst.parse_launch(description)
    pipeline.set_state(Gst.State.PLAYING)
    message = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE,
                                                    Gst.MessageType.ERROR | Gst.MessageType.EOS)
    pipeline.set_state(Gst.State.NULL)
    assert message.type == Gst.MessageType.ERROR, "the pipeline played to its end"
    error, details = message.parse_error()
    return f"{error.message}\n{details}"


def play_with_little_memory(limit, description):
    resource.setrlimit(resource.RLIMIT_AS, (int(limit), int(limit)))
    return play_to_an_error(description)


def play_with_a_full_disk(properties):
    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))
    return play(properties)


def play_after_chdir(properties):
    Gst.ElementFactory.make("clyuv2rgb")
    os.chdir("/")
    return play(properties)


def play_with_few_descriptors(free):
    """Plays once with this many descriptors left, and once more with all of them."""
    player = Player("backend=cpu").settle()
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    held = []
    with contextlib.suppress(OSError):
        while True:
            held.append(os.open(os.devnull, os.O_RDONLY))
    for _ in range(int(free)):
        os.close(held.pop())
    Gst.util_set_object_arg(player.element, "backend", "offload")
    player.settle().settle()
    for descriptor in held:
        os.close(descriptor)
    return [player.stop(), *play("backend=offload")]


def switch_backends(*backends):
    player = Player()
    results = []
    for backend in backends:
        Gst.util_set_object_arg(player.element, "backend", backend)
        results.append(player.settle().settle().stat("backend"))
    player.stop()
    return results


def cycle(rounds):
    """Plays, seeks and stops. An extra pipeline keeps the device open, only to save time."""
    keeper = Player("backend=opencl").play_until(lambda: True)
    template = Gst.Sample.new(Gst.Buffer.new_wrapped(bytes(range(64))), Gst.Caps.from_string(
        "video/x-raw,format=GRAY8,width=8,height=8"), None, None)
    frames = {}
    features = Gst.Registry.get().get_feature_list_by_plugin("clvideo")
    for element in sorted({feature.get_name() for feature in features} - {"clcontext", "clvideo"}):
        for backend in ("auto", "offload", "opencl", "cpu"):
            player = Player(f"backend={backend}", element)
            if element == "cltemplatematch":
                player.element.emit("add-template", "ramp", template)
            counts = frames[f"{element} {backend}"] = {"cpu": 0, "opencl": 0}
            for _ in range(int(rounds)):
                player.play_until(lambda: player.frames() > 0)
                player.pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, Gst.SECOND)
                player.pipeline.get_state(Gst.CLOCK_TIME_NONE)
                result = player.stop()
                assert not result["messages"], result
                for name in counts:
                    counts[name] += result["frames-" + name]
    keeper.stop()
    return frames


def handle_signals(properties):
    """One handler is set before the driver starts, and one while it starts."""
    arrived = []
    signal.signal(signal.SIGUSR1, lambda *_: arrived.append(1))
    expected = dispositions()
    player = Player(properties)
    player.play_until(lambda: driver_is_loaded() or player.stat("settled"))
    signal.signal(signal.SIGWINCH, lambda *_: None)
    expected[signal.SIGWINCH] = expected[signal.SIGUSR1]
    player.settle()
    changed = [int(number) for number, now in dispositions().items() if now != expected[number]]
    for _ in range(3):
        signal.raise_signal(signal.SIGUSR1)
    return {**player.stop(), "changed": changed, "arrived": len(arrived)}


def convert_by_hand(backend):
    """GLib's thread pools do not survive a fork, so this uses no streaming thread."""
    element = Gst.ElementFactory.make("clyuv2rgb")
    Gst.util_set_object_arg(element, "backend", backend)
    pipeline = Gst.Pipeline()
    sink = Gst.parse_launch("fakesink async=false")
    pipeline.add(element)
    pipeline.add(sink)
    element.link(sink)
    pipeline.set_state(Gst.State.PLAYING)
    pad = element.get_static_pad("sink")
    segment = Gst.Segment()
    segment.init(Gst.Format.TIME)
    pad.send_event(Gst.Event.new_stream_start("test"))
    pad.send_event(Gst.Event.new_caps(Gst.Caps.from_string(f"{NV12},{SIZE}")))
    pad.send_event(Gst.Event.new_segment(segment))
    flow = pad.chain(Gst.Buffer.new_wrapped(bytes(128 * 96)))
    stats = element.get_property("stats")
    pipeline.set_state(Gst.State.NULL)
    return {"flow": flow.value_nick, "reason": stats.get_value("reason"),
            "frames-cpu": stats.get_value("frames-cpu")}


def fork(properties, moment):
    """The parent forks after it has settled, or while its kernels are still being built."""
    player = Player(properties)
    if moment == "settled":
        player.settle()
    else:
        player.play_until(lambda: player.stat("device") or player.stat("settled"))
    player.stop()
    if os.fork() == 0:
        return [convert_by_hand("auto"), convert_by_hand("opencl")]
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))


def exit_while_loading(properties, delay):
    """The main thread never touches an element, and exits while the driver loads or compiles."""
    def work():
        player = Player(properties)
        player.play_until(lambda: driver_is_loaded() or player.stat("settled"))
        time.sleep(float(delay))
        results.append(player.stop())

    results = []
    worker = threading.Thread(target=work)
    worker.start()
    worker.join()
    print(json.dumps(results[0]), flush=True)
    LIBC.exit(0)


def exit_once_written(log):
    player = Player().play_until(lambda: os.path.exists(log) and os.path.getsize(log) > 0)
    return player.stop()


def threads_once_written(log):
    player = Player().play_until(lambda: os.path.getsize(log) > 0)
    names = [path.read_text().strip() for path in pathlib.Path("/proc/self/task").glob("*/comm")]
    player.stop()
    return names


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
