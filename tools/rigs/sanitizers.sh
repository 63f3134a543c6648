# shellcheck shell=bash disable=SC2154

# Usage: build_sanitized FOLDER SANITIZERS COMPILER_FLAGS [FURTHER TARGET]...
build_sanitized() {
    local folder=$1
    configure "$folder" -Dtests=enabled -Dtools=disabled -Dbuildtype=plain -Doptimization=1 \
        -Db_sanitize="$2" -Db_lundef=false -Dcpp_args="-g1 $3"
    build "$folder" gst/libgstclvideo.so tests/elements/element-tests "${@:4}"
}

# Usage: run_sanitized FOLDER ELEMENT_FILTER [UNIT_FILTER]
run_sanitized() {
    local folder=$1
    # Only the stock plugins that the tests use are loaded. Others leak, and GLib leaks when there
    # are many.
    local -x GST_PLUGIN_SYSTEM_PATH=$folder/stock-plugins
    mkdir -p "$GST_PLUGIN_SYSTEM_PATH"
    ln -sf -t "$GST_PLUGIN_SYSTEM_PATH" "$(pkg-config --variable=pluginsdir gstreamer-1.0)"/libgst{app,compositor,coreelements,videotestsrc,videoconvert*}.so
    # GStreamer's plugin scanner has no sanitizer and could not load the plugin. So the registry is
    # built in process, in a run of its own.
    GST_REGISTRY_FORK=no ASAN_OPTIONS=detect_leaks=0 \
        meson test -C "$folder" --suite elements --test-args=--gtest_list_tests >/dev/null ||
        die "the tests do not start; see $folder/meson-logs/testlog.txt"
    local -x G_SLICE=always-malloc
    run_filtered "$folder" elements "$2"
    [[ -z ${3:-} ]] || run_filtered "$folder" unit "$3"
}

prepare_sanitize() {
    # The machine's widest vectors are the most likely to overrun a buffer, and one target builds in
    # a third of the time.
    build_sanitized "$root/build-sanitize" address,undefined \
        '-fno-sanitize-recover=all -march=native -DHWY_COMPILE_ONLY_STATIC' tests/unit/unit-tests
}

rig_sanitize() {
    # The longest tests are left out.
    local elements='*ExitsCleanly*:Leaks.*:*Comma*:*OutlastsTheTimeout*' unit='*AllValues*:*LargeFrames*:*LargeBright*'
    # A sanitizer does not see into kernels, so one kind of memory is enough for the tests of pixels.
    elements+=':On/Cl*Shared:On/TemplateMatch*Shared'
    unit+=':*Format.Kernels*:*ScaleProgram*NV12*:WideKernels.*:Hog.KernelsMatch*'
    prepare_sanitize
    # LLVM gives the thread that starts PoCL a signal stack, which ASan would mistake for its own.
    ASAN_OPTIONS=use_sigaltstack=0 \
        LSAN_OPTIONS="suppressions=$root/tests/leaks.supp:print_suppressions=0" \
        run_sanitized "$root/build-sanitize" "-$elements" "-$unit"
}

prepare_threads() {
    build_sanitized "$root/build-threads" thread -DHWY_COMPILE_ONLY_SCALAR tests/unit/unit-tests
}

rig_threads() {
    # A new test joins this rig by having "Thread" in its name.
    local tests='*Thread*:*Endurance*:Background*:*Faults*:*AFault*:*AtOnce/*:*SideBySide*:Changes.*'
    tests+=':*PlayingOnDevice.*:*TemplateList.*:*Poses.*:PoseElement.*'
    prepare_threads
    TSAN_OPTIONS="ignore_noninstrumented_modules=1" \
        run_sanitized "$root/build-threads" "$tests-*Exits*:*CapsChange*" 'SoleOwner.*:RowBands.*:Cache.*AtOnce*'
}
