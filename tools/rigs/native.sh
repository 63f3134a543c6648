# shellcheck shell=bash disable=SC2154
# These rigs share the usual build.

rig_lint() {
    if "$root/tools/lint"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
    fi
}

install_native_packages() {
    install_packages gstreamer1.0-plugins-good gstreamer1.0-plugins-bad python3-gi \
        gir1.2-gstreamer-1.0 python3-numpy python3-opencv python3-pil gstreamer1.0-opencv "${job_packages[@]}"
}

install_peer_packages() {
    install_packages "${peer_packages[@]}" opencv-doc gstreamer1.0-plugins-good \
        gstreamer1.0-plugins-bad gstreamer1.0-opencv
}

rig_native() {
    install_native_packages
    configure "$root/build" -Dtests=enabled -Dtools=enabled
    run_suites "$root/build" --no-suite peers --no-suite profiles
}

rig_peers() {
    install_peer_packages
    configure "$root/build" -Dtests=enabled -Dpeers=enabled
    run_suites "$root/build" --suite peers
}

# Other rigs give a test one kernel variant in turn, and skip the scaler's test of every format.
rig_all-kernels() {
    configure "$root/build" -Dtests=enabled
    build "$root/build"
    CLVIDEO_TEST_KERNELS=all run_filtered "$root/build" unit '*Kernels*'
}

# Usage: on_simulated_devices SUITE
on_simulated_devices() {
    configure "$root/build" -Dtests=enabled
    run_suites "$root/build" --suite "$1"
    grep -h '^The largest kernel' "$root/build/meson-logs/testlog.txt" | sort -u
}

rig_profiles() {
    on_simulated_devices profiles
}

rig_profile-kernels() {
    on_simulated_devices profile-kernels
}

# This is a quarter of the rig above.
rig_some-profile-kernels() {
    local quarter=${CLVIDEO_TEST_QUARTER:-0}
    echo "CLVIDEO_TEST_QUARTER=$quarter"
    GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=$quarter on_simulated_devices profile-kernels
}

rig_oclgrind() {
    local folder=$root/build status=0 reports
    install_packages oclgrind
    configure "$folder" -Dtests=enabled
    build "$folder" tests/unit/unit-tests
    # Each context would empty the file of --log, so the reports go to the standard error. The two
    # tests that are left out would take minutes here. The other rigs run them.
    env -C "$root" oclgrind --data-races --check-api --max-errors 20 \
        --build-options '-include tests/oclgrind.cl' \
        "$folder/tests/unit/unit-tests" --gtest_filter='*Kernels*-*NearTies*:*ALargeFrameInStrips' \
        >"$folder/oclgrind.log" 2>"$folder/oclgrind-errors.log" || status=$?
    # The product asks each device which memory it imports, and a device need not know the question.
    reports=$(awk -v RS= '!/Function: clGetDeviceInfo.*For argument .param_name.$/' "$folder/oclgrind-errors.log")
    if [[ -n $reports ]]; then
        echo "$reports"
        status=1
    fi
    count "$folder/oclgrind.log" "$status"
}
