SUMMARY = "GStreamer elements for video on OpenCL and SIMD"
LICENSE = "LGPL-2.1-or-later"
LIC_FILES_CHKSUM = "file://COPYING;md5=4fbd65380cdd255951079008b364516c"

# Name your clone in local.conf, such as "git:///srv/gst-clvideo;protocol=file;branch=main".
SRC_URI = "${GST_CLVIDEO_URI};name=main \
    git://github.com/google/highway.git;protocol=https;nobranch=1;name=hwy;destsuffix=git/subprojects/highway \
    git://github.com/KhronosGroup/OpenCL-Headers.git;protocol=https;nobranch=1;name=cl;destsuffix=git/subprojects/opencl-headers \
    git://github.com/KhronosGroup/OpenCL-CLHPP.git;protocol=https;nobranch=1;name=hpp;destsuffix=git/subprojects/opencl-clhpp"
SRCREV_main = "${AUTOREV}"
SRCREV_hwy = "1.0.3"
SRCREV_cl = "v2023.02.06"
SRCREV_hpp = "v2023.02.06"
SRCREV_FORMAT = "main"
PV = "0.1.0+git${SRCPV}"
S = "${WORKDIR}/git"

inherit meson pkgconfig
DEPENDS = "gstreamer1.0 gstreamer1.0-plugins-base"
EXTRA_OEMESON = "-Dtests=disabled -Dtools=enabled -Doptimization=3"

# The recipe that has the board's libOpenCL.so.
GST_CLVIDEO_DRIVER ?= "virtual/opencl-icd"
PACKAGECONFIG ??= "opencl template-files"
PACKAGECONFIG[opencl] = "-Dopencl=enabled,-Dopencl=disabled,${GST_CLVIDEO_DRIVER}"
PACKAGECONFIG[template-files] = "-Dtemplate_files=enabled,-Dtemplate_files=disabled,gdk-pixbuf"

# Meson adds our build files only to subprojects that it has fetched itself.
add_build_files() {
    for name in highway opencl-headers opencl-clhpp; do
        cp ${S}/subprojects/packagefiles/$name/meson.build ${S}/subprojects/$name
    done
}
do_configure[prefuncs] += "add_build_files"

# Before Yocto 3.4, write FILES_${PN}.
FILES:${PN} += "${libdir}/gstreamer-1.0/*.so"
