# shellcheck shell=bash disable=SC2154
# These rigs cross-compile, and run the tests on an emulator of each processor.

# Usage: cross_build CROSS_FILE DEBIAN_ARCHITECTURE TRIPLET EMULATOR...
cross_build() {
    local name=$1 folder=$root/build-$1 sysroot=$root/build-sysroot-$2 triplet=$3
    install_packages "g++-$triplet" qemu-user
    make_sysroot "$sysroot" "$2" libgstreamer-plugins-base1.0-dev gstreamer1.0-plugins-base \
        libgdk-pixbuf-2.0-dev libhwy-dev ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd \
        libgtest-dev libyaml-dev
    shift 3
    mkdir -p "$folder"
    cat >"$folder/sysroot.ini" <<END
[binaries]
cpp = ['ccache', '$triplet-g++', '-idirafter$sysroot/usr/include', '-idirafter$sysroot/usr/include/$triplet']
exe_wrapper = [$(printf "'%s', " "$@") '-L', '$sysroot']
[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/$triplet/pkgconfig', '$sysroot/usr/share/pkgconfig']
[built-in options]
cpp_link_args = ['-Wl,-rpath-link,$sysroot/usr/lib/$triplet:$sysroot/lib/$triplet']
END
    [[ -f $folder/build.ninja ]] ||
        configure "$folder" --cross-file "$root/cross/$name.ini" --cross-file "$folder/sysroot.ini" \
            -Dtests=enabled -Dtools=enabled -Dwerror=true -Dlibyuv_source="$root/build-libyuv/source"
    build "$folder"
}

# Usage: test_on CROSS_FILE DEBIAN_ARCHITECTURE TRIPLET EMULATOR...
test_on() {
    local folder=$root/build-$1 sysroot=$root/build-sysroot-$2 triplet=$3
    echo "-- $1"
    cross_build "$@"
    shift 3
    local -x CLVIDEO_TEST_SIMD=NEON GST_REGISTRY_FORK=no GST_PLUGIN_SYSTEM_PATH=$folder/stock-plugins
    # The library is named by its full path, because PoCL finds its files relative to that path.
    local -x OCL_ICD_VENDORS=$sysroot/usr/lib/$triplet/libpocl.so.2 POCL_CACHE_DIR=$folder/pocl
    local -x PATH=$folder/linker:$PATH
    mkdir -p "$GST_PLUGIN_SYSTEM_PATH" "$folder/linker"
    # PoCL links each kernel, with a program that runs outside the emulator.
    install /dev/stdin "$folder/linker/${triplet/-/-unknown-}-ld" <<END
#!/bin/sh
exec $triplet-ld "\$@" -L$(dirname "$("$triplet-g++" -print-libgcc-file-name)")
END
    ln -sf -t "$GST_PLUGIN_SYSTEM_PATH" "$sysroot/usr/lib/$triplet"/gstreamer-1.0/libgst{app,coreelements,videotestsrc,videoconvertscale}.so

    # The registry is built in process, which loads the plugin. The unit tests have their own copy of
    # its types, so that needs a run of its own.
    meson test -C "$folder" --suite elements --test-args=--gtest_list_tests >/dev/null ||
        die "the tests do not start; see $folder/meson-logs/testlog.txt"

    # An emulated compiler takes half a minute for a kernel, so OpenCL gets one test of each kind of memory.
    local on_device='*Allocation.ExternalInput*:*AreImportedOnceAnd*/HostPointer'
    local elements='*/Cpu:*Caps.*:Negotiation.*'
    local unit='*SimdTargets*:*.SimdMatches*:*.SimdFinds*:Uncached.*:Limits.*:BackendSelector.*:RowBands.*:*Streaming*'
    unit+=':Scale.Halves*:Compose.*:Scale.*Alpha*:ColorMap.*:Warp.*:View.*:Mesh.*'
    unit+=':Scale.TwoTaps*:Scale.CommonPairs*:*GreyIsGrey*:*Extremes*:Debayer.*:Yuv2Rgb.*:*LargeBrightTemplates/0'
    CLVIDEO_TEST_KERNELS=no run_filtered "$folder" unit "$unit"
    run_filtered "$folder" elements "$elements:$on_device-*Endurance*:*Sharing*:*ThirtyTwoBits*:*BrightFaint*"
    rm -rf "$folder/installed"
    DESTDIR=$folder/installed meson install -C "$folder" --no-rebuild >/dev/null
    local libraries
    libraries=$(dirname "$(find "$folder/installed" -name libgstclvideo-1.0.so)")
    run_logged "$folder/load-order.log" env -C "$root/tests/commands" \
        GST_PLUGIN_PATH="$libraries/gstreamer-1.0" GST_REGISTRY="$folder/installed/registry.bin" \
        CLVIDEO_TEST_LOADER="$* -L '$sysroot' -E 'LD_LIBRARY_PATH=$libraries' '$folder/tests/host/clvideo-loader'" \
        python3 -B -m unittest -v host_load_order
    run_logged "$folder/instructions.log" "$root/tests/bench/instructions" \
        "$folder/tests/bench/clvideo-instructions" "$@" -L "$sysroot"
    grep -v '^\[' "$folder/instructions.log"
}

rig_arm() {
    install_packages dpkg-dev
    # Debian's 32-bit libyuv is built without NEON.
    fetch_source "$root/build-libyuv" libyuv
    test_on cortex-a9 armhf arm-linux-gnueabihf qemu-arm -cpu cortex-a9
    test_on cortex-a15 armhf arm-linux-gnueabihf qemu-arm -cpu cortex-a15
    test_on aarch64 arm64 aarch64-linux-gnu qemu-aarch64 -cpu cortex-a53
}
