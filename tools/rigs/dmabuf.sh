# shellcheck shell=bash disable=SC2154
# This rig boots a virtual machine with a real kernel, for real dmabufs and a real V4L2 driver.

vm=$root/build-vm

make_initramfs() {
    local package version module files=$vm/initramfs
    [[ ! -f $vm/vmlinuz ]] || return 0
    rm -rf "$vm"
    mkdir -p "$files"/{bin,modules}
    foreign_apt "$vm" amd64 apt-get -qq update
    package=$(foreign_apt "$vm" amd64 apt-cache search --names-only '^linux-image-6\.12\.[^-]*-amd64$' |
        cut -d' ' -f1 | sort -V | tail -n 1)
    [[ -n $package ]] || die "this system's package sources have no Linux 6.12 from Debian"
    version=${package#linux-image-}
    (cd "$vm" && foreign_apt "$vm" amd64 apt-get -qq download "$package")
    dpkg-deb -x "$vm"/*.deb "$vm/kernel"
    [[ -d $vm/kernel/lib ]] || ln -s usr/lib "$vm/kernel/lib"
    /sbin/depmod -b "$vm/kernel" "$version"
    /sbin/modprobe -C /dev/null -d "$vm/kernel" -S "$version" --show-depends -a virtio_pci 9pnet_virtio 9p vivid |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r module; do
        xz -dcf "$module" >"$files/modules/$(basename "$module" .xz)"
        basename "$module" .xz >>"$files/modules/order"
    done
    cp /bin/busybox "$files/bin"
    mv "$vm/kernel/boot/vmlinuz-$version" "$vm/vmlinuz"
    rm -r "$vm/kernel" "$vm"/*.deb "$vm/apt"
}

# Usage: run_in_vm BUILD_FOLDER STOCK_PLUGINS COMMAND...
# Each command is a line of shell, which runs in the build folder.
run_in_vm() {
    local folder=$1 plugins=$2 share=$vm/share plugin
    shift 2
    [[ $(uname -m) == x86_64 ]] || die "the virtual machine runs this system's programs, so that must be x86-64"
    install_packages qemu-system-x86 busybox-static cpio kmod xz-utils v4l-utils \
        gstreamer1.0-plugins-good gstreamer1.0-plugins-bad
    build "$folder" gst/libgstclvideo.so tests/elements/element-tests tests/vm/kernel-tests
    make_initramfs

    rm -rf "$share/plugins" "$share/status"
    mkdir -p "$share/plugins"
    for plugin in "$plugins"/libgst{coreelements,video4linux2,rawparse,debug}.so; do
        [[ ! -f $plugin ]] || ln -s "$plugin" "$share/plugins"
    done
    printf '%s\n' "$root" >"$vm/initramfs/root"
    printf '%s\n' "cd ${folder#"$root"/}" "$@" >"$share/commands"
    cp "$root/tests/vm/init" "$vm/initramfs"
    (cd "$vm/initramfs" && find . | cpio --quiet -o -H newc >"$vm/initramfs.cpio")

    local shared=security_model=none,multidevs=remap
    timeout 1800 qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 2048 -nic none -no-reboot \
        -display none -serial "file:$vm/console.log" -kernel "$vm/vmlinuz" -initrd "$vm/initramfs.cpio" \
        -append 'console=ttyS0 quiet panic=-1 mitigations=off' \
        -virtfs "local,path=/usr,mount_tag=usr,readonly=on,$shared" \
        -virtfs "local,path=/etc,mount_tag=etc,readonly=on,$shared" \
        -virtfs "local,path=$root,mount_tag=source,readonly=on,$shared" \
        -virtfs "local,path=$share,mount_tag=share,$shared" </dev/null || true
    count "$vm/console.log" "$(cat "$share/status" 2>/dev/null || echo 1)"
}

rig_dmabuf() {
    # Compiling is slow under emulation, so the simulated devices only run the tests that depend on
    # the Linux kernel.
    local on_real='*Dmabufs*/Cpu:*Dmabufs*/HostPointer:*Dmabufs.Are*/ExternalMemory:*Dmabufs.Are*/ArmImport:DmabufCaps.*-*FeedEvery*/HostPointer'
    configure "$root/build" -Dtests=enabled
    run_in_vm "$root/build" "$(pkg-config --variable=pluginsdir gstreamer-1.0)" \
        tests/vm/kernel-tests \
        "CLVIDEO_TEST_DMABUF=heap tests/elements/element-tests --gtest_filter='$on_real'" \
        "CLVIDEO_TEST_DMABUF=udmabuf tests/elements/element-tests --gtest_filter='$on_real'"
    # Only a new GStreamer has DMA_DRM caps.
    prepare_gst-1.28
    run_in_vm "$root/build-gst-1.28" "$root/build-gst-1.28-prefix/lib/gstreamer-1.0" \
        "tests/vm/kernel-tests --gtest_filter='*Export*/Cpu:*Export.TakesDrmCaps/*:*Camera.Feeds*/Cpu'"
}
