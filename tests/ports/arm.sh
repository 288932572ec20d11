#!/usr/bin/env bash
# usage: arm.sh BUILD_DIR
# Builds build/packages/ambit-linux-arm64, and checks it under qemu against a native build.
set -euo pipefail
port=arm
source "$(dirname "$0")/../support/private_apt.sh"
source "$(dirname "$0")/port.sh"

sysroot=$folder/sysroot
package=$source_dir/build/packages/ambit-linux-arm64
c_compiler=aarch64-linux-gnu-gcc
# The package's users get the cross compiler's C and C++ runtimes, and no other library.
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export LD_LIBRARY_PATH=$work/package/lib
# This processor has NEON, but no SVE.
export QEMU_CPU=cortex-a72

# Protobuf's library must be of the same version as the system's protoc, so the suite is its own.
check_libraries() {
    local link
    [[ ! -e $sysroot/is-whole ]] || return 0
    private_apt_open apt "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" arm64 deb
    private_apt_unpack apt "$sysroot" nlohmann-json3-dev \
        lib{boost,fmt,gtest,howardhinnant-date,hwy,icu,protobuf,simdjson,sodium,spdlog}-dev \
        lib{ssl,uriparser,zstd}-dev
    # An absolute link would lead out of the sysroot.
    while read -r link; do
        ln -sfnr "$sysroot$(readlink "$link")" "$link"
    done < <(find "$sysroot" -type l -lname '/*')
    touch "$sysroot/is-whole"
}

check_build() {
    cross_build linux-arm64 -DCMAKE_SYSROOT="$sysroot"
    quietly "$source_dir/bindings/c/bundle.sh" "$build" "$package" "$sysroot"
}

# The tests are not a part of the package, so they load the sysroot's libraries.
check_tests_on_neon() {
    local emulator=(qemu-aarch64 -L "$sysroot")
    QEMU_LOG=in_asm QEMU_LOG_FILENAME=code.log run_tests spatial
    kernels_ran NEON
    tests=("${tests[@]:1}")
    check_tests
}

# qemu is slow at SVE, so these are only the tests that compare one vector target with another.
check_spatial_on_sve() {
    local emulator=(qemu-aarch64 -L "$sysroot" -cpu "max,sve-default-vector-length=32")
    QEMU_LOG=in_asm QEMU_LOG_FILENAME=code.log run_tests spatial \
        --gtest_filter='Sameness.*:*EveryVectorTarget:Quadtree.*:Walls.AVantage*'
    kernels_ran SVE
}

# qemu's log names each function as it first runs, and Highway gives each target a namespace.
kernels_ran() {
    grep -Eq "^IN: _ZN5ambit.*N_$1" code.log || fail "none of Ambit's kernels ran on $1"
}

run_checks libraries build tests_on_neon spatial_on_sve acceptance journal tls
