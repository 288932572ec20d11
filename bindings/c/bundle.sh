#!/usr/bin/env bash
# bundle.sh BUILD_DIR OUT_DIR [SYSROOT] makes one folder that holds the C API of a Linux build, and
# all that it loads but the C and C++ runtimes. SYSROOT holds a cross build's Debian packages.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
if (($# < 2)) || [[ ! -f $1/lib/libambit.so ]]; then
    echo "usage: $0 BUILD_DIR OUT_DIR [SYSROOT], where BUILD_DIR has built ambit_c" >&2
    exit 2
fi
build=$1
out=$2
sysroot=${3:-}

# The game's process has these already, and a second copy would break its graphics driver.
runtime='^(ld-linux.*|libc|libm|libdl|libpthread|librt|libstdc\+\+|libgcc_s)\.so'
# Their code is compiled in, from headers alone.
header_packages=(libboost-dev libhowardhinnant-date-dev libicu-dev nlohmann-json3-dev)

compiler=$(sed -n 's/^set(CMAKE_CXX_COMPILER "\(.*\)")/\1/p' \
    "$build"/CMakeFiles/*/CMakeCXXCompiler.cmake | tail -n 1)
system=$("$compiler" -print-multiarch)

copy_licence() {
    cp "/usr/share/doc/$1/copyright" "$out/licenses/$1.txt"
}

# Each library gets a name of our own, so that its file cannot clash with another plug-in's.
# The name ends in .so because Unity ships no other file with a plug-in.
gather() {
    local file=$1 needed renamed source
    for needed in $(patchelf --print-needed "$file" | grep -Ev "$runtime"); do
        renamed=${needed#lib}
        renamed=libambit_${renamed%%.so*}.so
        patchelf --replace-needed "$needed" "$renamed" "$file"
        [[ ! -e $out/lib/$renamed ]] || continue
        source=$(find "$sysroot"/{usr/,}lib/"$system"/ -maxdepth 1 -name "$needed" -print -quit)
        install -m 644 "$source" "$out/lib/$renamed"
        patchelf --set-soname "$renamed" "$out/lib/$renamed"
        copy_licence "$(dpkg-query --search "*/$needed" | sed -n '1s/:.*//p')"
        gather "$out/lib/$renamed"
    done
    # shellcheck disable=SC2016
    patchelf --set-rpath '$ORIGIN' "$file"
}

mkdir -p "$out"
rm -rf "${out:?}"/{include,lib,licenses}
mkdir -p "$out"/{lib/pkgconfig,licenses}
cp -r "$here/include" "$out"
cp "$here/../../LICENSE" "$out/licenses/ambit.txt"
# shellcheck disable=SC2016
sed 's|^includedir=.*|includedir=${libdir}/../include|' "$build/bindings/c/ambit.pc" \
    >"$out/lib/pkgconfig/ambit.pc"
"$("$compiler" -print-prog-name=strip)" -o "$out/lib/libambit.so" "$build/lib/libambit.so"
gather "$out/lib/libambit.so"
for package in "${header_packages[@]}"; do
    [[ $package != libboost-dev ]] ||
        package=$(dpkg-query --search /usr/include/boost/beast.hpp | sed 's/:.*//')
    copy_licence "$package"
done
