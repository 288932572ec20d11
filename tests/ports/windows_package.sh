#!/usr/bin/env bash
# usage: windows_package.sh BUILD_DIR LIBRARIES_DIR OUT_DIR
# Makes one folder that holds the C API of a MinGW build. windows_libraries.sh made LIBRARIES_DIR.
set -euo pipefail
source_dir=$(dirname "$0")/../..
build=$1
notes=$2/usr/share/doc
out=$3
host=x86_64-w64-mingw32

rm -rf "${out:?}"/{bin,include,lib,licenses}
mkdir -p "$out"/{bin,lib/pkgconfig,licenses}
cp -r "$source_dir/bindings/c/include" "$out"
$host-strip -o "$out/bin/ambit.dll" "$build/bin/ambit.dll"
cp "$(find "$build" -name libambit.dll.a)" "$out/lib"
# shellcheck disable=SC2016
sed 's|^includedir=.*|includedir=${libdir}/../include|' "$build/bindings/c/ambit.pc" \
    >"$out/lib/pkgconfig/ambit.pc"
{
    printf 'LIBRARY ambit.dll\nEXPORTS\n'
    $host-objdump -p "$out/bin/ambit.dll" |
        sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.*\] /    /p'
} >"$out/lib/ambit.def"

cp "$source_dir/LICENSE" "$out/licenses/ambit.txt"
for notice in {"$notes"/*,/usr/share/doc/{gcc-mingw-w64-base,mingw-w64-common}}/copyright; do
    name=$(basename "${notice%/*}")
    [[ $name == googletest ]] || cp "$notice" "$out/licenses/$name.txt"
done
# Debian's notices refer to these for their full text.
cp /usr/share/common-licenses/{Apache-2.0,GPL-3} "$out/licenses"
