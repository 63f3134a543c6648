# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs Mesa's compilers under an emulator. A drm-shim stands in for each GPU's kernel driver."""

import collections
import hashlib
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

Kernel = collections.namedtuple("Kernel", "name options source")
Counts = collections.namedtuple("Counts", "instructions memory spills loops")

# Each pattern reads the compiler's statistics. Only a Mali's count the loads and stores.
MALI = (r"shader: (?P<instructions>\d+) instrs, .*? (?P<memory>[\d.]+) (ls|ldst), .*?"
        r"(?P<loops>\d+) loops, (?P<spills>\d+):\d+ spills")
V3D = r"shader: (?P<instructions>\d+) inst.*? (?P<loops>\d+) loops, .*?(?P<spills>\d+):\d+ spills"
ADRENO = r"(?s)(?P<listing>.*?) (?P<instructions>\d+) non-nops, .*? (?P<loops>\d+) loops"
GPUS = {
    "Mali-G610": ("panfrost", MALI, {"PAN_GPU_ID": "a867", "BIFROST_MESA_DEBUG": "shaderdb"}),
    "Mali-G52": ("panfrost", MALI, {"PAN_GPU_ID": "7212", "BIFROST_MESA_DEBUG": "shaderdb"}),
    "V3D": ("v3d", V3D, {"V3D_DEBUG": "shaderdb"}),
    "Adreno": ("freedreno", ADRENO, {"IR3_SHADER_DEBUG": "disasm"}),
}


def digest(kernel):
    """Comments, and code that the options leave out, do not count."""
    macros = [option for option in kernel.options.split() if option.startswith("-D")]
    code = subprocess.run(["cpp", "-P", "-undef", *macros], input=kernel.source, text=True,
                          capture_output=True, check=True).stdout
    return hashlib.sha256(repr((kernel.name, kernel.options, code.split())).encode()).hexdigest()


class BuildError(Exception):
    pass


class Compiler:
    def __init__(self, gpu, sysroot):
        driver, self.pattern, settings = GPUS[gpu]
        self.command = ["qemu-aarch64", "-L", sysroot, "-E",
                        f"LD_PRELOAD=lib{driver}_noop_drm_shim.so", sysroot / "compile"]
        self.env = {**os.environ, **settings, "RUSTICL_ENABLE": driver,
                    "OCL_ICD_VENDORS": str(sysroot / "etc/OpenCL/vendors")}
        self.cache = sysroot / "caches" / gpu
        self.folder = tempfile.TemporaryDirectory()
        self.process = None
        # A kernel takes seconds to compile, so the compiler's answers stay beside that compiler.
        self.answers = sysroot / "answers" / gpu
        self.answers.mkdir(parents=True, exist_ok=True)
        self.cache.mkdir(parents=True, exist_ok=True)

    def answer(self):
        lines = []
        for line in self.process.stdout:
            if line == "done\n":
                return "".join(lines)
            if line == "failed\n":
                raise BuildError("".join(lines))
            lines.append(line)
        self.close()
        raise BuildError("".join(lines) + "The compiler has crashed")

    def start(self):
        # Mesa takes a minute to prepare its library for a GPU, and keeps that in its cache. But it
        # prints nothing for a kernel that it finds there. So kernels go into a copy of the cache.
        copy = pathlib.Path(self.folder.name, "cache")
        subprocess.run(self.command, env={**self.env, "MESA_SHADER_CACHE_DIR": str(self.cache)},
                       input="", capture_output=True, check=True)
        shutil.copytree(self.cache, copy, dirs_exist_ok=True)
        self.process = subprocess.Popen(
            self.command, env={**self.env, "MESA_SHADER_CACHE_DIR": str(copy)}, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.answer()

    def compile(self, kernel):
        if not self.process:
            self.start()
        # The statistics do not name their kernel, so the program's other kernels are cut out. A new
        # name keeps Mesa from taking this one for an equal kernel that had other options.
        name = f"{kernel.name}_{os.urandom(4).hex()}"
        source = re.sub(rf"(?s)__kernel void (?!{kernel.name}\().*?\n}}\n", "", kernel.source)
        path = pathlib.Path(self.folder.name, "kernel.cl")
        path.write_text(source.replace(f"kernel void {kernel.name}(", f"kernel void {name}("))
        print(path, name, kernel.options, file=self.process.stdin, flush=True)
        return self.answer()

    def count(self, kernel):
        path = self.answers / digest(kernel)
        output = path.read_text() if path.exists() else self.compile(kernel)
        # Rusticl compiles each kernel twice. The second one serves launches like ours.
        found = [match.groupdict() for match in re.finditer(self.pattern, output)]
        if not found:
            raise BuildError("There are no statistics in: " + output)
        path.write_text(output)
        # Adreno's spills show only in its listing, as stores to private memory.
        last = {"memory": "nan", "spills": found[-1].get("listing", "").count("stp."), **found[-1]}
        return Counts(*(float(last[field]) for field in Counts._fields))

    def close(self):
        if self.process:
            self.process.communicate()
        self.process = None
