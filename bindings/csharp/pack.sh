#!/usr/bin/env bash
# pack.sh PACKAGE_DIR writes Ambit.VERSION.nupkg, and a .tgz for Unity, to build/packages.
# PACKAGE_DIR is a native package, such as ambit-linux-x64. Those for other systems that are beside
# it are packed too.
set -euo pipefail
runtimes=(linux-x64 linux-arm64 win-x64)
if (($# != 1)) || [[ ! -d $1 || " ${runtimes[*]/#/ambit-} " != *" $(basename "$1") "* ]]; then
    echo "usage: $0 PACKAGE_DIR, a folder with one of the names ${runtimes[*]/#/ambit-}" >&2
    exit 2
fi
natives=$(cd "$(dirname "$1")" && pwd)
source "$(dirname "$0")/Packaging/dotnet.sh"
source "$csharp/Packaging/meta.sh"
source "$csharp/../../tests/support/scripts.sh"

out=$root/build/packages
name=$(jq -r .name "$csharp/package.json")
version=$(jq -r .version "$csharp/package.json")
grep -q "^project(ambit VERSION $version " "$root/CMakeLists.txt" ||
    fail "package.json has the version $version, and CMakeLists.txt has another"

# copy_native RUNTIME LIBRARY_DIR LICENCE_DIR
copy_native() {
    local from=$natives/ambit-$1
    mkdir -p "$2" "$3"
    if [[ $1 == win-* ]]; then
        cp "$from"/bin/*.dll "$2"
    else
        cp "$from"/lib/*.so "$2"
    fi
    cp -r "$from"/licenses/. "$3"
}

mkdir -p "$out" nuget package/Samples~
for runtime in "${runtimes[@]}"; do
    [[ -d $natives/ambit-$runtime ]] || continue
    echo "packing $runtime"
    copy_native "$runtime" "nuget/runtimes/$runtime/native" "nuget/licenses/$runtime"
    # Unity's desktop Linux player is for x64 alone, and two plug-ins of one name would collide.
    [[ $runtime == linux-arm64 ]] ||
        copy_native "$runtime" "package/Plugins/$runtime" "package/Licenses~/$runtime"
done

rm -f "$out/Ambit.$version.nupkg"
quietly dotnet pack "$csharp/Ambit.csproj" --output "$out" -maxcpucount:1 \
    -property:PackageVersion="$version" -property:NativeFiles="$work/nuget"

cp -r "$csharp"/{package.json,Runtime,Packaging/README.md} package
cp -r "$csharp/Samples~/StockPlayer" package/Samples~
cp "$root/LICENSE" package/LICENSE.md
(cd package && write_metas "$name")
tar --create --gzip --sort=name --owner=0 --group=0 --file "$out/$name-$version.tgz" package
printf '%s\n' "$out/Ambit.$version.nupkg" "$out/$name-$version.tgz"
