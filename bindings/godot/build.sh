#!/usr/bin/env bash
# build.sh PACKAGE_DIR builds the addon as build/packages/ambit-godot/addons/ambit, and zips it.
# PACKAGE_DIR is the C package for this machine. If those for Windows or ARM are beside it, and
# their cross compilers are installed, the addon gets their libraries too.
set -euo pipefail
if (($# != 1)) || [[ ! -e $1/include/ambit/ambit.h ]]; then
    echo "usage: $0 PACKAGE_DIR, where PACKAGE_DIR is Ambit's C package" >&2
    exit 2
fi
package=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
source "$here/get_godot.sh"
source "$root/tests/support/scripts.sh"
build=$root/build/godot
packages=$root/build/packages
addon=$packages/ambit-godot/addons/ambit

# An unchanged header keeps its time, so that nothing is compiled again.
dump_interface() {
    quietly "$godot" --headless --dump-gdextension-interface
    mkdir -p "$build/include"
    cmake -E copy_if_different gdextension_interface.h "$build/include"
}

# add_platform SYSTEM ARCHITECTURE PACKAGE CMAKE_OPTIONS..., with Godot's names for the first two.
add_platform() {
    local folder=bin/$1-$2 tags=$1.$2.single file separator=""
    quietly cmake -S "$here" -B "$build/$1-$2" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DAMBIT_WARNINGS_AS_ERRORS=ON \
        -DAMBIT_PACKAGE="$3" -DGODOT_INTERFACE="$build/include" "${@:4}"
    quietly cmake --build "$build/$1-$2"
    quietly cmake --install "$build/$1-$2" --strip --prefix "$addon/$folder"
    cp -r "$3/licenses" "$addon"

    # An export copies the dependencies to the folder of the game's program.
    printf '%s = {' "$tags" >>dependencies
    for file in "$addon/$folder"/*; do
        file=$folder/${file##*/}
        if [[ $file == *godot_ambit.* ]]; then
            echo "$tags = \"$file\"" >>libraries
        else
            printf '%s\n    "%s": ""' "$separator" "$file" >>dependencies
            separator=,
        fi
    done
    printf '\n}\n' >>dependencies
}

# add_cross_platform SYSTEM ARCHITECTURE PACKAGE_NAME COMPILER
add_cross_platform() {
    local other=${package%/*}/$3
    if [[ $other == "$package" ]]; then
        return
    elif [[ -d $other ]] && command -v "$4" >/dev/null; then
        add_platform "$1" "$2" "$other" -DCMAKE_SYSTEM_NAME="${1^}" -DCMAKE_CXX_COMPILER="$4"
    else
        echo "The addon will lack $1-$2, which needs $other and $4"
    fi
}

dump_interface
rm -rf "$packages"/ambit-godot{,.zip}
mkdir -p "$addon"
cp "$here"/addon/*.gd "$root/LICENSE" "$addon"
add_platform linux "$architecture" "$package"
add_cross_platform linux arm64 ambit-linux-arm64 aarch64-linux-gnu-g++
add_cross_platform windows x86_64 ambit-win-x64 x86_64-w64-mingw32-g++-posix
touch "$addon/licenses/.gdignore"

cat >"$addon/ambit.gdextension" <<MANIFEST
[configuration]
entry_symbol = "ambit_godot_load"
compatibility_minimum = "4.4"

[libraries]
$(cat libraries)

[dependencies]
$(cat dependencies)
MANIFEST
(cd "$packages/ambit-godot" && cmake -E tar cf ../ambit-godot.zip --format=zip addons)
