#!/usr/bin/env bash
# check.sh NATIVE_BUILD_DIR PACKAGE_DIR [CHECK...] lints, tests and packs the C# binding, and then
# uses the packages as a stranger would. The first folder has built the three programs,
# trace_reference, ctf-server and island-server. It needs the .NET 8 SDK, Mono and a C++ compiler.
set -euo pipefail
if (($# < 2)) || [[ ! -f $2/lib/libambit.so ]]; then
    echo "usage: $0 NATIVE_BUILD_DIR PACKAGE_DIR [CHECK...], with lib/libambit.so in the second" >&2
    exit 2
fi
native=$(cd "$1" && pwd)
package=$(cd "$2" && pwd)
source "$(dirname "$0")/Packaging/dotnet.sh"
source "$csharp/../../tests/support/scripts.sh"

programs=(bin/{ambit-{server,sim,inspect},trace_reference,island-server} examples/ctf-server)
for program in "${programs[@]}"; do
    [[ -x $native/$program ]] || fail "$native/$program has not been built"
done
version=$(jq -r .version "$csharp/package.json")
tarball=$root/build/packages/$(jq -r .name "$csharp/package.json")-$version.tgz
# This makes Mono compute floats in double precision.
in_doubles=-O=-float32

check_analysers() {
    quietly build "$csharp/Ambit.sln"
    # Calls.Portable says why. A test would find only the uses that it happens to run.
    ikdasm "$built/bin/Ambit/release/Ambit.Managed.dll" >library.il
    said 'System.Span`1<.*::get_Item' library.il
    if grep -E 'ReadOnlySpan`1.*::(get_Item|get_Current|GetPinnableReference)' library.il; then
        fail "Debian's Mono lacks those members; use Portable()"
    fi
}

check_format() {
    quietly dotnet format "$csharp/Ambit.sln" --verify-no-changes --no-restore
    if LC_ALL=C.UTF-8 grep -rnE '^.{101}' --include='*.cs' "$csharp"; then
        fail "those lines are over 100 columns"
    fi
}

# Each C# block of the manual is an excerpt of a compiled file, but for its indentation.
check_manual() {
    local excerpt count=0
    find "$csharp" -name '*.cs' -exec sed 's/^ *//' {} + | tr '\n' '\t' >sources.txt
    while IFS= read -r excerpt; do
        grep -qF -- "$excerpt" sources.txt || fail "no source has:"$'\n'"${excerpt//$'\t'/$'\n'}"
        count=$((count + 1))
    done < <(awk '/^```$/ && inside { print ""; inside = 0 }
        inside { sub(/^ */, ""); printf "%s\t", $0 }
        /^```csharp$/ { inside = 1 }' "$root/docs/unity.md")
    ((count > 0)) || fail "docs/unity.md has no C#"
}

check_tests() {
    local runtime
    for runtime in dotnet mono; do
        LD_LIBRARY_PATH=$package/lib quietly \
            on $runtime "$built/bin/Tests/release/Tests.dll" "$native" "$package"
        echo "    $runtime: $(tail -n 1 last.log)"
    done
    quietly mono "$in_doubles" "$built/bin/Tests/release/Tests.dll" "$native" "$package" Rounding
}

check_packing() {
    quietly "$csharp/pack.sh" "$package"
}

check_unity_package() {
    local path
    mkdir unity
    tar --extract --file "$tarball" --directory unity
    while read -r path; do
        said '^guid: [0-9a-f]{32}$' "$path.meta"
    done < <(find unity/package -mindepth 1 ! -name '*.meta' ! -path '*~' ! -path '*/Licenses~/*')
    [[ -z $(grep -rh '^guid: ' unity | sort | uniq -d) ]] || fail "two files share a GUID"
    # Users' scenes refer to the sample by this, so it may never change.
    said 'abe92dc419ee2069611c63b7cf7fc2c4' unity/package/Samples~/StockPlayer/StockPlayer.cs.meta
    said 'OS: Linux' unity/package/Plugins/linux-x64/libambit.so.meta
    said 'MIT' unity/package/Licenses~/linux-x64/ambit.txt

    # Unity compiles the sources itself, with its own symbol defined.
    cp "$csharp"/{nuget.config,Tests/Unity/UnityEngine.cs} unity
    echo '<Project Sdk="Microsoft.NET.Sdk" />' >unity/Unity.csproj
    TargetFramework=netstandard2.1 quietly build unity -warnaserror \
        -property:"LangVersion=9.0;Nullable=enable;AllowUnsafeBlocks=true" \
        -property:DefineConstants=UNITY_5_3_OR_NEWER
}

# build_outside FRAMEWORK PROJECT... builds copies in $work, where the .nupkg is the only package.
build_outside() {
    local project
    for project in "${@:2}"; do
        sed -i "s|<TargetFramework>.*<|<TargetFramework>$1<|" "$project/$project.csproj"
        NUGET_PACKAGES=$work/nuget quietly \
            build "$project" --output "$1/$project" --source "$work/feed"
    done
}

check_outside_builds() {
    mkdir feed
    cp "$root/build/packages/Ambit.$version.nupkg" feed
    cp -r "$csharp"/{nuget.config,Accept,Samples~/ServerLoop,Samples~/OwnMovement} .
    build_outside net8.0 Accept ServerLoop OwnMovement
    build_outside netstandard2.1 Accept ServerLoop OwnMovement
}

check_acceptance_on_dotnet() {
    quietly "$root/tests/bindings/accept.sh" "$native" dotnet "$work/net8.0/Accept/Accept.dll"
}

check_acceptance_on_mono() {
    quietly "$root/tests/bindings/accept.sh" "$native" mono "$work/netstandard2.1/Accept/Accept.dll"
}

# inspect_server_loop COMMAND...
inspect_server_loop() {
    rm -rf run
    quietly "$@" run
    said 'tick 29: 1 gains 2'
    said 'tick 223: 1 loses 2'
    quietly "$native/bin/ambit-inspect" verify run
    quietly "$native/bin/ambit-inspect" why run --observer 1 --entity 2 --tick 150 --json
    said '"in_range"'
    quietly "$native/bin/ambit-inspect" shot run --id 2 --json
    said '"verdict":"hit"'
    quietly "$native/bin/ambit-inspect" shot run --id 3 --json
    said '"reason":"wall"'
}

check_server_loop_sample() {
    inspect_server_loop dotnet net8.0/ServerLoop/ServerLoop.dll
    inspect_server_loop mono netstandard2.1/ServerLoop/ServerLoop.dll
}

# predicts_exactly COMMAND...
predicts_exactly() {
    quietly "$@" "$url"
    said '^120 inputs, 2 dashes, [1-9][0-9]* ticks at a wall, 0 corrections$'
}

check_own_movement_sample() {
    serve "$native/examples/ctf-server" --set ctf.base_gap=20
    predicts_exactly dotnet net8.0/OwnMovement/OwnMovement.dll
    predicts_exactly mono netstandard2.1/OwnMovement/OwnMovement.dll
    predicts_exactly mono "$in_doubles" netstandard2.1/OwnMovement/OwnMovement.dll

    sed -i 's/DashSpeed = 18;/DashSpeed = 18.001f;/' OwnMovement/Rules.cs
    build_outside net8.0 OwnMovement
    refused ' [1-9][0-9]* corrections$' dotnet net8.0/OwnMovement/OwnMovement.dll "$url"
    stop_serving
}

if (($# > 2)); then
    run_checks "${@:3}"
else
    run_checks analysers format manual tests packing unity_package outside_builds \
        acceptance_on_{dotnet,mono} server_loop_sample own_movement_sample
fi
