# shellcheck shell=bash disable=SC2154
# These rigs use the installed files from outside the checkout, after their source is gone.

# Usage: test_installed KIND PREFIX [NAME=VALUE]...
test_installed() {
    local kind=$1 prefix=$2
    shift 2
    mkdir -p "$root/build-install"
    configure "$root/build" -Dtests=enabled
    build "$root/build" tests/host/clvideo-loader
    run_logged "$root/build-install/$kind.log" env -C / -u GST_PLUGIN_PATH "$@" \
        CLVIDEO_TEST_LOADER="'$root/build/tests/host/clvideo-loader'" CLVIDEO_TEST_PREFIX="$prefix" \
        python3 -B "$root/tests/commands/installed.py" -v "$kind"
}

# Usage: install_from_clone KIND [MESON OPTION]...
install_from_clone() {
    local kind=$1 work log
    shift
    work=$(mktemp -d)
    git clone -q "file://$root" "$work/source"
    # These are the usual build's compiler flags, so ccache has nearly every object already.
    log=$(meson setup "$work/source/build" "$work/source" --prefix "$work/old prefix" --libdir lib \
        -Dtests=disabled -Dwerror=true "$@" 2>&1 &&
        meson install -C "$work/source/build" 2>&1) || die "$(tail -n 60 <<<"$log")"
    rm -rf "$work/source"
    # A prefix may be moved. The old one stays, so that the tests can see if anything comes from it.
    cp -a "$work/old prefix" "$work/any prefix"
    test_installed "$kind" "$work/any prefix" GST_PLUGIN_PATH="$work/any prefix/lib/gstreamer-1.0" \
        PKG_CONFIG_PATH="$work/any prefix/lib/pkgconfig"
    rm -rf "$work"
}

example_packages=(gcc python3-gi gir1.2-gstreamer-1.0)

rig_install() {
    install_packages "${example_packages[@]}"
    install_from_clone Whole
    # This build shares nothing with the usual one, so it is kept short.
    install_from_clone Minimal -Dopencl=disabled -Dtemplate_files=disabled -Dyaml=disabled \
        -Doptimization=0 -Dcpp_args=-DHWY_COMPILE_ONLY_SCALAR
}

# This rig installs the package on this system, and removes it again.
rig_package() {
    install_packages "${example_packages[@]}"
    ! dpkg-query -W gstreamer1.0-clvideo >/dev/null 2>&1 || die "gstreamer1.0-clvideo is installed; remove it first"
    "$root/tools/package" "$root/build-package" >/dev/null
    as_root apt-get install -y -qq "$root"/build-package/gstreamer1.0-clvideo_*.deb >/dev/null
    test_installed Whole /usr
    as_root dpkg --purge gstreamer1.0-clvideo >/dev/null
}
