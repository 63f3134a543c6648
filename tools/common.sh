# shellcheck shell=bash
# The scripts in this folder source this file for their shared functions.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Without this, ccache passes over everything that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
# And without this, it runs the preprocessor a second time for each file that it has not seen.
export CCACHE_DEPEND=1

build_packages=(g++ git meson ninja-build pkg-config libgstreamer1.0-dev
    libgstreamer-plugins-base1.0-dev libgdk-pixbuf-2.0-dev libhwy-dev ocl-icd-opencl-dev
    libyaml-dev libpango1.0-dev fonts-dejavu-core opencl-clhpp-headers gstreamer1.0-plugins-base
    gstreamer1.0-tools ccache)
# These have textoverlay, x264enc and the decoders, for whole jobs.
# shellcheck disable=SC2034
job_packages=(gstreamer1.0-x gstreamer1.0-plugins-ugly gstreamer1.0-libav)
# The benchmark and the tests against peers need these packages.
# shellcheck disable=SC2034
peer_packages=(libyuv-dev libzimg-dev libopencv-imgproc-dev libopencv-objdetect-dev
    libopencv-calib3d-dev libavfilter-dev libplacebo-dev)

die() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs the build dependencies and the named packages, unless they are already installed.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Not Debian or Ubuntu, so taking it that these are installed: ${build_packages[*]} $*"
        return
    fi
    local package missing=()
    for package in "${build_packages[@]}" "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs PoCL where there is no OpenCL driver at all.
install_some_device() {
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || install_packages pocl-opencl-icd
}

# Compilers and tests free large blocks and allocate them again. By default glibc returns those to
# the kernel, and each page then faults anew.
keep_freed_memory() {
    export MALLOC_MMAP_THRESHOLD_=$((32 << 20)) MALLOC_TRIM_THRESHOLD_=$((256 << 20))
}

# Usage: configure FOLDER [MESON OPTION]...
configure() {
    local folder=$1 log
    shift
    if [[ -f $folder/build.ninja ]]; then
        log=$(meson configure "$folder" "$@" 2>&1) || die "$log"
    else
        log=$(meson setup "$folder" "$root" "$@" 2>&1) || die "$log"
    fi
}

# Usage: conda_prefix FOLDER PACKAGE...
conda_prefix() {
    local prefix=$1
    shift
    [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]] || return 0
    command -v micromamba >/dev/null || die "this needs micromamba on the PATH"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
    echo "$*" >"$prefix/packages"
}
