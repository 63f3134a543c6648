# shellcheck shell=bash disable=SC2154
# These rigs test the kernels with other vendors' compilers.

# Usage: on_driver NAME COMMAND...
on_driver() {
    local intel=$root/build-intel-prefix
    case $1 in
    pocl) OCL_ICD_VENDORS=pocl.icd "${@:2}" ;;
    # Mesa 22 gets a kernel's second async_work_group_copy wrong. Only the DSP variant uses that
    # call.
    rusticl) CLVIDEO_TEST_KERNELS=no-dsp RUSTICL_ENABLE=llvmpipe LP_CL=1 OCL_ICD_VENDORS=rusticl.icd "${@:2}" ;;
    intel) LD_LIBRARY_PATH=$intel/lib/intel-ocl-cpu:$intel/lib OCL_ICD_VENDORS=$intel/intel.icd "${@:2}" ;;
    esac
}

rig_drivers() {
    local folder=$root/build intel=$root/build-intel-prefix driver
    install_packages mesa-opencl-icd
    conda_prefix "$intel" intel-opencl-rt
    find "$intel/lib" -name libintelocl.so | head -n 1 >"$intel/intel.icd"
    configure "$folder" -Dtests=enabled -Dtools=enabled
    build "$folder" tests/unit/unit-tests tools/clvideo-doctor
    for driver in pocl intel rusticl; do
        echo "-- $driver"
        run_logged "$folder/$driver.log" on_driver "$driver" "$folder/tests/unit/unit-tests" \
            --gtest_filter='*Kernels*'
        run_logged "$folder/$driver-check.log" on_driver "$driver" "$folder/tools/clvideo-doctor" check
    done
    rig_oclgrind
}
