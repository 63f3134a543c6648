# This recipe is written for Yocto 5.3 (whinlatter) and later. docs/boards.md lists the changes for
# older releases.
SUMMARY = "GStreamer elements for video on OpenCL and SIMD"
LICENSE = "LGPL-2.1-or-later"
LIC_FILES_CHKSUM = "file://COPYING;md5=4fbd65380cdd255951079008b364516c"

# Set GST_CLVIDEO_URI in local.conf to the address of your clone. An example is
# "git:///srv/gst-clvideo;protocol=file;branch=main".
SUBPROJECTS = "${BB_GIT_DEFAULT_DESTSUFFIX}/subprojects"
SRC_URI = "${GST_CLVIDEO_URI};name=main \
    git://github.com/google/highway.git;protocol=https;nobranch=1;name=hwy;destsuffix=${SUBPROJECTS}/highway \
    git://github.com/KhronosGroup/OpenCL-Headers.git;protocol=https;nobranch=1;name=cl;destsuffix=${SUBPROJECTS}/opencl-headers \
    git://github.com/KhronosGroup/OpenCL-CLHPP.git;protocol=https;nobranch=1;name=hpp;destsuffix=${SUBPROJECTS}/opencl-clhpp"
SRCREV_main = "${AUTOREV}"
SRCREV_hwy = "1.0.3"
SRCREV_cl = "v2023.02.06"
SRCREV_hpp = "v2023.02.06"
SRCREV_FORMAT = "main"
PV = "0.1.0+git"

# Before Yocto 5.3, git sources are unpacked to "git" instead of ${BP}. Enable these three lines there.
#BB_GIT_DEFAULT_DESTSUFFIX = "git"
#S = "${WORKDIR}/git"
#PV = "0.1.0+git${SRCPV}"

inherit meson pkgconfig
DEPENDS = "gstreamer1.0 gstreamer1.0-plugins-base"
EXTRA_OEMESON = "-Dtests=disabled -Dtools=enabled -Doptimization=3"

# This variable names the recipe that provides the board's libOpenCL.so.
GST_CLVIDEO_DRIVER ?= "virtual/libopencl1"
PACKAGECONFIG ??= "opencl captions template-files yaml"
PACKAGECONFIG[opencl] = "-Dopencl=enabled,-Dopencl=disabled,${GST_CLVIDEO_DRIVER}"
PACKAGECONFIG[captions] = "-Dcaptions=enabled,-Dcaptions=disabled,pango"
PACKAGECONFIG[template-files] = "-Dtemplate_files=enabled,-Dtemplate_files=disabled,gdk-pixbuf"
PACKAGECONFIG[yaml] = "-Dyaml=enabled,-Dyaml=disabled,libyaml"
# GstAnalytics needs GStreamer 1.24 or later.
PACKAGECONFIG[analytics] = "-Danalytics=enabled,-Danalytics=disabled,gstreamer1.0-plugins-bad"

# Meson adds our build files only to subprojects that it has downloaded itself.
add_build_files() {
    for name in highway opencl-headers opencl-clhpp; do
        cp ${S}/subprojects/packagefiles/$name/meson.build ${S}/subprojects/$name
    done
}
do_configure[prefuncs] += "add_build_files"

# The folder gst-clvideo holds clvideo-probe, which the library runs before it starts a driver.
# Before Yocto 3.4, write FILES_${PN}.
FILES:${PN} += "${libdir}/gstreamer-1.0/*.so ${libdir}/gst-clvideo"
