# shellcheck shell=bash disable=SC2154
# This rig gives the kernels to Mesa's compilers for the boards' GPUs. Nothing runs on those.

prepare_board-compilers() {
    local sysroot=$root/build-sysroot-mesa mirror
    # Only a new Mesa has OpenCL for these GPUs, and only its arm64 packages have their drivers.
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -n 1)
    [[ -n $mirror ]] || die "this rig needs a system with Debian's package sources"
    mkdir -p "$sysroot"
    printf "deb $mirror %s main\n" trixie trixie-backports >"$sysroot/sources.list"
    make_sysroot "$sysroot" arm64 -t trixie-backports mesa-opencl-icd mesa-drm-shim ocl-icd-libopencl1
    ln -sfn usr/lib "$sysroot/lib"
}

rig_board-compilers() {
    local folder=$root/build sysroot=$root/build-sysroot-mesa
    install_packages g++-aarch64-linux-gnu qemu-user
    prepare_board-compilers
    aarch64-linux-gnu-g++ -O1 -rdynamic -idirafter /usr/include "$root/tests/boards/compile.cpp" -o "$sysroot/compile" \
        "$sysroot/usr/lib/aarch64-linux-gnu/libOpenCL.so.1" -Wl,--allow-shlib-undefined
    configure "$folder" -Dtests=enabled -Dtools=enabled
    build "$folder" gst/libgstclvideo.so tools/clvideo-doctor lib/gst-clvideo/clvideo-probe \
        tests/device-sim/libclvideo-sim.so
    run_logged "$folder/board-compilers.log" python3 -B "$root/tests/boards/count.py" "$folder" "$sysroot"
    grep -v '^ok  ' "$folder/board-compilers.log"
}
