# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: count.py BUILD_FOLDER SYSROOT [GPU]...

Builds every kernel that the doctor checks for each GPU, and counts the instructions of common jobs.
"""

import collections
import concurrent.futures
import functools
import math
import os
import pathlib
import re
import subprocess
import sys
import tempfile

from compilers import GPUS, BuildError, Compiler, Kernel

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD, SYSROOT = (pathlib.Path(path).resolve() for path in sys.argv[1:3])

# The limits are instructions for each output pixel, in the order of GPUS. The G610's are our
# targets. Another GPU gets those, or 5% more than it takes. `passes` is the most on a GC2000.
# Every output has PIXELS pixels, few enough for one strip of the planes between passes.
Job = collections.namedtuple("Job", "title format size element caps limits passes")
SIZE, LARGER, PIXELS = (1024, 512), (1536, 768), 1024 * 512
BGRX = "video/x-raw,format=BGRx,width=1024,height=512"
JOBS = [
    Job("NV12 to BGRx", "NV12", SIZE, "clyuv2rgb", BGRX, (30, 30, 48, 42), 1),
    Job("UYVY to BGRx", "UYVY", SIZE, "clyuv2rgb", BGRX, (30, 30, 46, 39), 1),
    Job("Bilinear Bayer to BGRx", "rggb", SIZE, "cldebayer", BGRX, (35, 35, 35, 35), 1),
    Job("Bilinear Bayer to RGB", "grbg", SIZE, "cldebayer", "video/x-raw,format=RGB",
        (35, 35, 35, 35), 1),
    Job("10-bit packed Bayer to NV12", "bggr10m", SIZE,
        "cldebayer gain-red=1.5 saturation=1.2 gamma=srgb", "video/x-raw,format=NV12",
        (110, 115, 157, 185), 3),
    Job("NV12 scaled to BGRx", "NV12", LARGER, "clconvertscale method=bilinear", BGRX,
        (140, 147, 207, 207), None),
    Job("NV12 to a float tensor", "NV12", LARGER, "cltensor width=1024 height=512",
        "other/tensors,types=float32", (160, 172, 234, 234), None),
    Job("NV12 to NV12 through a lens", "NV12", SIZE, "clwarp lens-fov=100",
        "video/x-raw,format=NV12", (150, 150, 177, 189), None),
    # Our target of 120 is not met. These limits only keep the kernel from growing.
    Job("PQ to NV12", "P010_10LE,colorimetry=bt2100-pq,chroma-site=mpeg2", SIZE,
        "clconvertscale method=bilinear", "video/x-raw,format=NV12", (215, 217, 175, 270), None),
]
# No kernel at all may be longer than this.
MOST_INSTRUCTIONS = 4096

failures = 0


def say(text):
    """Threads share the output, so a line is written in one piece."""
    print(text + "\n", end="", flush=True)


def report(title, failure):
    global failures
    failures += bool(failure)
    say(f"{title} ... FAIL\n{failure}" if failure else f"ok      {title}")


def launches(device, *command):
    """Runs a command on a simulated device. Returns each launch's work-items and kernel."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={
            **os.environ, "LD_PRELOAD": str(BUILD / "tests/device-sim/libclvideo-sim.so"),
            "CLVIDEO_SIM": device, "RUSTICL_ENABLE": device, "CLVIDEO_SIM_KERNEL_LOG": name,
            "CLVIDEO_SIM_STRICT": "1", "GST_CLVIDEO_CACHE_DIR": os.devnull,
            "GST_PLUGIN_PATH": str(BUILD / "gst"),
            "GST_REGISTRY": str(BUILD / "tests/registry.bin")})
        lines = [line.split(" ", 3) for line in (folder / "launches").read_text().splitlines()]
        return [(int(items), Kernel(kernel, options, (folder / file).read_text()))
                for items, file, kernel, options in lines]


@functools.cache
def checked_kernels(device):
    doctor = [BUILD / "tools/clvideo-doctor", "check"]
    # Only a tuning file brings the kernel for lens shading.
    tuning = f"tuning-file={SOURCE}/tests/data/calibration-v1.yaml"
    found = launches(device, *doctor)
    found += launches(device, *doctor, "--element", "cldebayer", "--set", tuning)
    return {kernel for _, kernel in found}


@functools.cache
def passes_of(job, device):
    """Returns each kernel that one frame takes, and the pixels of one of its work-items."""
    media = "video/x-bayer" if job.format.islower() else "video/x-raw"
    width, height = job.size
    pixel_bytes = {"NV12": 1.5, "UYVY": 2, "bggr10m": 1.25, "P010_10LE": 3}
    frame = int(width * height * pixel_bytes.get(job.format.split(",")[0], 1))
    pipeline = (f"filesrc location=/dev/zero num-buffers=1 blocksize={frame} ! "
                f"{media},format={job.format},width={width},height={height},framerate=1/1 ! "
                f"{job.element} backend=opencl ! {job.caps} ! fakesink")
    # The self-check's frames are tiny. A work-group's spare work-items are rounded away.
    return [(kernel, 2 ** round(math.log2(PIXELS / items)))
            for items, kernel in launches(device, "gst-launch-1.0", *pipeline.split())
            if items >= PIXELS // 32]


def count_all(gpu, kernels, others):
    """The others only have to build."""
    compiler = Compiler(gpu, SYSROOT)
    counts = {}
    for kernel in sorted(kernels | others):
        failure = ""
        try:
            own = counts[kernel] = compiler.count(kernel)
            if kernel in kernels and (own.spills or own.instructions > MOST_INSTRUCTIONS):
                failure = str(own)
        except BuildError as error:
            failure = str(error)[-2000:]
        report(f"{gpu}: {kernel.name} {kernel.options} {counts.get(kernel)}", failure)
    compiler.close()
    return counts


def judge(job, passes, gpu, counts):
    if not passes or any(kernel not in counts for kernel, _ in passes):
        return report(f"{gpu}: {job.title}", "A kernel is missing")
    instructions = sum(counts[kernel].instructions / pixels for kernel, pixels in passes)
    memory = sum(counts[kernel].memory / pixels for kernel, pixels in passes)
    limit = job.limits[list(GPUS).index(gpu)]
    say(f"{gpu}: {job.title}: {instructions:.1f} instructions for each pixel (limit {limit})" +
        ("" if math.isnan(memory) else f", {memory:.2f} loads and stores"))
    # A loop's instructions would run more often than they are counted.
    loops = any(counts[kernel].loops for kernel, _ in passes)
    report(f"{gpu}: {job.title}", "It has a loop" if loops else
           "It is over its limit" if instructions > limit else "")


def examine(gpu):
    device = "v3d" if gpu == "V3D" else "panfrost"
    passes = {job: passes_of(job, device) for job in JOBS}
    kernels = checked_kernels(device) | {kernel for each in passes.values() for kernel, _ in each}
    large = set()
    if gpu == "Mali-G610":
        # ARM's driver also gets the kernels for large GPUs, so one of each kind is built.
        large = set({(kernel.name, kernel.source): kernel
                     for kernel in sorted(checked_kernels("mali") - kernels)}.values())
        names = {name for path in SOURCE.glob("kernels/*/*.cl")
                 for name in re.findall(r"__kernel void (\w+)", path.read_text())}
        report("The doctor launches every kernel",
               " ".join(names - {kernel.name for kernel in kernels | large}))
    counts = count_all(gpu, kernels, large)
    for job in JOBS:
        judge(job, passes[job], gpu, counts)


def main():
    for job in filter(lambda each: each.passes, JOBS):
        taken = len(passes_of(job, "vivante"))
        say(f"GC2000: {job.title}: {taken} passes (limit {job.passes})")
        report(f"GC2000: {job.title}", "" if 0 < taken <= job.passes else "Too many passes")
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(examine, sys.argv[3:] or GPUS))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
