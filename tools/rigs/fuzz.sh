# shellcheck shell=bash disable=SC2154
# This rig gives changed copies of tests/fuzz/seeds to the readers of files, caps and logs.

# Usage: fuzz NAME RUNS
fuzz() {
    local name=$1 folder=$root/build-fuzz status=0
    local corpus=$folder/corpus/$name log=$folder/$name.log length=(-runs="$2")
    if [[ -n ${CLVIDEO_FUZZ_SECONDS:-} ]]; then
        length=(-max_total_time="$CLVIDEO_FUZZ_SECONDS")
    else
        # Each run gets the same inputs. So it learns nothing from earlier runs, or from the values
        # that the code compares, since those include addresses.
        length+=(-use_cmp=0)
        corpus=$folder/corpus/$name-short
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus"
    G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1 \
        "$folder/tests/fuzz/fuzz-$name" "${length[@]}" -seed="$(cksum <<<"$CLVIDEO_TEST_SEED" | cut -d' ' -f1)" -max_len=4096 \
        -reload=0 -timeout=60 -print_final_stats=1 -artifact_prefix="$folder/$name-" \
        "$corpus" "$root/tests/fuzz/seeds/$name" >"$log" 2>&1 || status=$?
    if ((status == 0)); then
        echo "$name: $(grep '^Done' "$log")"
        passed=$((passed + 1))
    else
        count "$log" "$status"
    fi
}

rig_fuzz() {
    local name
    install_packages libclang-rt-dev
    CXX='ccache clang++' configure "$root/build-fuzz" -Dfuzz=enabled -Dtests=disabled \
        -Dtools=disabled -Dbuildtype=plain -Doptimization=1 -Dcpp_args=-g1
    build "$root/build-fuzz" tests/fuzz/fuzz-{calibration,caps,log,model,tuning}
    for name in ${CLVIDEO_FUZZ_TARGETS:-calibration caps log model tuning}; do
        fuzz "$name" 50000
    done
}
