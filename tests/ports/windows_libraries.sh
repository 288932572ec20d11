#!/usr/bin/env bash
# usage: windows_libraries.sh FOLDER
# Builds Ambit's dependencies for Windows from Debian's sources, as static libraries in FOLDER/usr,
# each with its licence in share/doc. Each is built once; delete FOLDER to take Debian's updates.
set -euo pipefail
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
folder=$(realpath -m "$1")
prefix=$folder/usr
host=x86_64-w64-mingw32
sources=(highway googletest protobuf libsodium fmtlib spdlog simdjson libzstd uriparser openssl
    howardhinnant-date)
# shellcheck source=../support/private_apt.sh
source "$source_dir/tests/support/private_apt.sh"
# shellcheck source=../support/scripts.sh
source "$source_dir/tests/support/scripts.sh"
export MAKEFLAGS=-j$CMAKE_BUILD_PARALLEL_LEVEL

# Protobuf's library must be of the same version as the system's protoc.
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

with_cmake() {
    cmake -B out --toolchain "$source_dir/cmake/toolchains/windows-x64.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    cmake --build out --target install
}

# No configuration file, engine or module is ever loaded: on Windows, any user could create the
# folders in which OpenSSL would look. Its exit handler would outlive a DLL that has been freed. The
# rest is what a TLS client has no use for.
build_openssl() {
    CC=gcc-posix ./Configure mingw64 --cross-compile-prefix=$host- --prefix="$prefix" --libdir=lib \
        --openssldir=/none no-{shared,tests,autoload-config,dso,engine,module,legacy,ui-console} \
        no-{atexit,cmp,cms,comp,ct,dtls,ocsp,srp,srtp,ts} \
        no-{aria,bf,camellia,cast,dsa,ec2m,idea,md4,mdc2,rc2,rc4,rmd160,seed,sm2,sm3,sm4,whirlpool}
    make install_dev
}

build_libsodium() {
    autoreconf --install
    ./configure --host=$host CC=$host-gcc-posix --prefix="$prefix" --disable-shared
    make install
}

# Its own install step would build the full library too, which takes ten times as long.
build_protobuf() {
    cmake -B out --toolchain "$source_dir/cmake/toolchains/windows-x64.cmake" \
        -DCMAKE_BUILD_TYPE=Release -Dprotobuf_{BUILD_TESTS,BUILD_PROTOC_BINARIES,WITH_ZLIB}=OFF
    cmake --build out --target libprotobuf-lite
    cp out/libprotobuf-lite.a "$prefix/lib"
    # CMake takes Protobuf to be missing unless it finds this name.
    ln -sf libprotobuf-lite.a "$prefix/lib/libprotobuf.a"
    (cd src && find google \( -name '*.h' -o -name '*.inc' \) \
        -exec cp --parents -t "$prefix/include" {} +)
}

build_howardhinnant-date() { with_cmake; }
build_highway() { with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF; }
build_googletest() { with_cmake -DBUILD_GMOCK=OFF; }
build_fmtlib() { with_cmake -DFMT_{DOC,TEST}=OFF; }
build_simdjson() { with_cmake -DSIMDJSON_DEVELOPER_MODE=OFF; }
build_uriparser() { with_cmake -DURIPARSER_BUILD_{DOCS,TESTS,TOOLS}=OFF; }
build_libzstd() { with_cmake -S build/cmake -DZSTD_{BUILD_{PROGRAMS,SHARED},LEGACY_SUPPORT}=OFF; }
build_spdlog() { with_cmake -DSPDLOG_{FMT_EXTERNAL,WCHAR_FILENAMES}=ON -DSPDLOG_BUILD_EXAMPLE=OFF; }

# A mirror may list a source whose files it lacks. Then the version from before the latest security
# update is tried, and after that Debian 13's.
fetch() {
    local choice from
    for choice in "$suite $1" "$suite $1/$suite" "trixie $1"; do
        from=$work/apt-${choice% *}
        [[ -d $from ]] || private_apt_open "$from" "${choice% *}" amd64 deb-src
        private_apt "$from" source --only-source "${choice#* }" >last.log 2>&1 && return
        echo "warning: trying another version of $1, after: $(grep -m 1 '^E:' last.log)" >&2
    done
    fail "cannot download $1:"$'\n'"$(cat last.log)"
}

# Headers alone are the same for every system, so they come from the installed packages.
copy_headers() {
    local boost file
    boost=$(dpkg-query --search /usr/include/boost/beast.hpp | sed 's/:.*//')
    dpkg-query --listfiles "$boost" libicu-dev nlohmann-json3-dev |
        grep -E '^/usr/include/|/cmake/|/copyright$' | cut -c 2- |
        tar -c --no-recursion -C / -T - | tar -x -C "$folder"
    # Boost's CMake files are under the name of the host, where a cross build does not look.
    mkdir -p "$prefix/lib/cmake/Boost"
    for file in "$prefix"/lib/*-linux-*/cmake/Boost-*/*.cmake; do
        echo "include(\"$file\")" >"$prefix/lib/cmake/Boost/${file##*/}"
    done
    touch "$folder/has-headers"
}

mkdir -p "$prefix"/{include,lib}
[[ -e $folder/has-headers ]] || copy_headers
for name in "${sources[@]}"; do
    notes=$prefix/share/doc/$name
    [[ ! -e $notes/version ]] || continue
    fetch "$name"
    version=$(dpkg-parsechangelog -l "$name"-*/debian/changelog -S Version)
    echo "Building $name $version for Windows"
    # In the background, since a command that is tested would ignore `set -e`.
    (cd "$name"-*/ && "build_$name") >last.log 2>&1 &
    wait $! || fail "cannot build $name:"$'\n'"$(tail -n 40 last.log)"
    install -D -m 644 "$name"-*/debian/copyright "$notes/copyright"
    echo "$version" >"$notes/version"
done
