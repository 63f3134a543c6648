# shellcheck shell=bash disable=SC2154
# This rig runs the random tests on many seeds. The tests themselves say which of them are random.

# Usage: sweep_suite SUITE FILTER
# Adds a line to the suite's list for each test that uses the seed, with its name and milliseconds.
sweep_suite() {
    local before=$failed
    CLVIDEO_TEST_RANDOM_LOG=$root/build/sweep/$1 run_filtered "$root/build" "$1" "$2" >"$root/build/sweep/output"
    ((failed > before)) || return 0
    cat "$root/build/sweep/output"
    failing_seeds+=("CLVIDEO_TEST_SEED=$CLVIDEO_TEST_SEED fails in $1: $(
        sed -n 's/^\[  FAILED  \] \([^ ,]*\).* ms)$/\1/p' "$root/build/sweep/output" | sort -u | xargs)")
}

# Usage: tests_within SUITE MILLISECONDS
# Prints a filter for the random tests that have taken less time than this so far.
tests_within() {
    awk -v share="$2" '{ spent[$1] += $2 } END { for (test in spent) if (spent[test] < share) print test }' \
        "$root/build/sweep/$1" | sort | paste -sd:
}

rig_sweep() {
    local seeds=${CLVIDEO_SWEEP_SEEDS:-16} base=$CLVIDEO_TEST_SEED round suite filter failing_seeds=()
    # Each seed gives each test this many more milliseconds. So a quick test runs on every seed, and
    # a slow one waits until it has saved up.
    local share=${CLVIDEO_SWEEP_MS:-100}
    # An element's test draws the same kind of input on each path, and the CPU compiles nothing.
    local -A filters=([unit]='*' [elements]='-*Shared:*Discrete' [peers]='*')
    local -x CLVIDEO_TEST_SEED
    install_native_packages
    install_peer_packages
    configure "$root/build" -Dtests=enabled -Dpeers=enabled
    build "$root/build"
    rm -rf "$root/build/sweep"
    mkdir "$root/build/sweep"

    for ((round = 1; round <= seeds; round++)); do
        CLVIDEO_TEST_SEED=$base.$round
        echo "-- CLVIDEO_TEST_SEED=$CLVIDEO_TEST_SEED, after $SECONDS s"
        for suite in unit elements peers; do
            touch "$root/build/sweep/$suite"
            filter=${filters[$suite]}
            # Even the slowest random test gets a second seed.
            ((round == 1)) || filter=$(tests_within "$suite" $((round == 2 ? 1 << 30 : round * share)))
            [[ -z $filter ]] || sweep_suite "$suite" "$filter"
        done
    done
    awk -v seeds="$seeds" '{ runs[$1]++ } END {
        for (test in runs) { tests++; every += runs[test] == seeds; twice += runs[test] <= 2 }
        printf "Of %d random tests, %d ran on all %d seeds, and %d on only two\n", tests, every, seeds, twice
    }' "$root"/build/sweep/{unit,elements,peers}
    ((${#failing_seeds[@]} == 0)) || printf '%s\n' "${failing_seeds[@]}"
}
