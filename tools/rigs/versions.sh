# shellcheck shell=bash disable=SC2154
# These rigs test the oldest and the newest GStreamer, from conda-forge.

# Usage: expect_linked PROGRAM PREFIX
# A rig proves nothing if the program links the system's GStreamer by mistake.
expect_linked() {
    [[ $(ldd "$1") == *"$2/lib/libgstreamer-1.0"* ]] || die "$1 did not link the GStreamer in $2"
}

# Usage: build_against VERSION LINKER_FLAGS [MESON OPTION]...
build_against() {
    local folder=$root/build-gst-$1 flags=$2
    local prefix=$folder-prefix
    shift 2
    configure "$folder" -Dtests=enabled -Dtools=enabled -Dwerror=true \
        -Dpkg_config_path="$prefix/lib/pkgconfig" -Dcpp_link_args="-Wl,-rpath,$prefix/lib $flags" "$@"
    build "$folder" gst/libgstclvideo.so tools/clvideo-doctor
    expect_linked "$folder/tools/clvideo-doctor" "$prefix"
}

# Usage: test_against VERSION [FURTHER TESTS TO SKIP]
test_against() {
    local folder=$root/build-gst-$1
    local prefix=$folder-prefix
    build "$folder" tests/elements/element-tests
    expect_linked "$folder/tests/elements/element-tests" "$prefix"
    # The gdk-pixbuf from conda-forge looks for its loaders beside the program.
    ln -sfn "$prefix/lib" "$folder/tests/lib"
    # The filter skips tests that repeat others or do not depend on GStreamer's version.
    GST_PLUGIN_SYSTEM_PATH=$prefix/lib/gstreamer-1.0 run_suites "$folder" --suite elements \
        --test-args=--gtest_filter="-*Shared:DiskCache.*:*Exits*:*Comma*${2:+:$2}"
}

# Usage: build_against_oldest [OPTIMIZATION]
build_against_oldest() {
    local compiler=$root/build-gcc-8-prefix triplet
    triplet=$(g++ -dumpmachine)
    # The system's gdk-pixbuf or Pango would bring a GIO that is too new for this GLib.
    conda_prefix "$root/build-gst-1.14-prefix" gstreamer=1.14.4 gst-plugins-base=1.14.4 gdk-pixbuf
    conda_prefix "$compiler" gxx_impl_linux-64=8.5
    # This uses GCC 8 and its C++ headers, with this system's C library, linker and drivers.
    cat >"$compiler/native.ini" <<END
[binaries]
cpp = ['ccache', '$compiler/bin/x86_64-conda-linux-gnu-g++', '--sysroot=/', '-B/usr/bin',
  '-B/usr/lib/$triplet', '-L$(dirname "$(g++ -print-file-name=libstdc++.so)")',
  '-idirafter/usr/include/$triplet']
END
    local options=()
    [[ -f $root/build-gst-1.14/build.ninja ]] || options=(--native-file "$compiler/native.ini")
    # The tests use std::filesystem, which GCC 8 keeps in a library of its own.
    # One instruction set shows that the SIMD code compiles, in a fraction of the time.
    build_against 1.14 "$(find "$compiler" -name libstdc++fs.a)" "${options[@]}" -Doptimization="${1:-1}" \
        -Dcaptions=disabled -Dcpp_args='-DHWY_COMPILE_ONLY_STATIC -mssse3'
}

prepare_gst-1.14-build() {
    # Nothing runs, so nothing needs optimising.
    build_against_oldest 0
}

rig_gst-1.14-build() {
    prepare_gst-1.14-build
    passed=$((passed + 1))
}

rig_gst-1.14() {
    build_against_oldest
    test_against 1.14
}

prepare_gst-1.28() {
    conda_prefix "$root/build-gst-1.28-prefix" gstreamer=1.28 gst-plugins-base=1.28 \
        gst-plugins-bad=1.28 gst-plugins-good=1.28
    build_against 1.28 '' -Danalytics=enabled -Doptimization=1 \
        -Dcpp_args='-DHWY_COMPILE_ONLY_STATIC -mssse3'
    build "$root/build-gst-1.28" tests/elements/element-tests
}

rig_gst-1.28() {
    prepare_gst-1.28
    # Only the engine deals with devices, and it does not depend on GStreamer's version.
    test_against 1.28 'Background.*:Leaks.*:*Faults*:*Endurance*:On/Cl*Discrete:On/TemplateMatch*Discrete'
}
