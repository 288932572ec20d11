#!/usr/bin/env bash
# run.sh BUILD_DIR uses a finished release build as another project would: installed, fetched, as a
# subdirectory and as a .deb. Everything happens in a temporary folder.
set -euo pipefail

if (($# != 1)) || [[ ! -f $1/CPackConfig.cmake ]]; then
    echo "usage: $0 BUILD_DIR, where BUILD_DIR holds a finished build of Ambit" >&2
    exit 2
fi
build=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/../support/scripts.sh"
prefix=$work/prefix
every_target="spatial;journal;server;client;client_net;sim"
hide=(-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON -DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON)

CXX=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
export CXX

# consume FOLDER TARGETS OPTION... configures the consumer, which fails if a target is missing.
consume() {
    cmake -S "$here/consumer" -B "$1" -DCMAKE_PREFIX_PATH="$prefix" -DTARGETS="$2" "${@:3}"
}

check_inherited_flags() {
    grep '"command".*uses\.cpp' "$1/compile_commands.json" >flags.log
    if grep -e ' -W' flags.log; then
        fail "a project inherits Ambit's warnings"
    fi
    for name in server client client_net sim; do
        said "-ffp-contract=off.*uses_$name\.dir" flags.log
    done
}

check_installation() {
    # The package must work from wherever it is moved to.
    quietly cmake --install "$build" --prefix "$work/first"
    mv first "$prefix"
    for file in bin/ambit-{server,sim,inspect} share/doc/ambit/docs/tutorial.md \
        share/ambit/{proto/{messages,recording}.proto,config/{server.toml,scenarios/wander.toml}}; do
        [[ -f $prefix/$file ]] || fail "$file was not installed"
    done
    if grep -rE '^# *include' "$prefix/include" |
        grep -vE '<([a-z_]+|std[a-z]+\.h|ambit/.+\.h(pp)?)>$'; then
        fail "a public header includes more than Ambit's and the standard library's"
    fi
    find "$prefix/include" -name '*.h*' -printf '#include <%P>\n' >headers.cpp
    quietly "$CXX" -std=c++20 -fsyntax-only -I "$prefix/include" headers.cpp
}

check_find_package() {
    quietly consume all "$every_target" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
    check_inherited_flags all
    quietly consume alone spatial -DCOMPONENTS=spatial "${hide[@]}"
    refused "no ambit::server: install Protobuf" consume alone server -DCOMPONENTS=server
    refused "cannot be linked: install Protobuf" consume alone server -DCOMPONENTS=
    refused "no ambit::physics" consume all spatial -DCOMPONENTS=physics
}

check_c_library() {
    quietly cmake -S "$here/c_user" -B c-user -DCMAKE_PREFIX_PATH="$prefix" "${hide[@]}"
    quietly cmake --build c-user
    refused "^usage: accept" c-user/accept
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs ambit)
    quietly cc "$here/../bindings/accept.c" "${flags[@]}" -o accept
}

check_examples() {
    quietly cmake -S "$prefix/share/doc/ambit/examples" -B examples -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build examples
    run_library_examples examples
    quietly examples/skeleton
    said "at tick 17.5 the shot hits the head"

    # A short field and short sight, for a capture, enters and leaves within seconds.
    serve examples/ctf-server --set ctf.base_gap=20 --set interest.enter_radius=12
    quietly cmake -S "$here/raider" -B raider -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build raider
    quietly raider/raider "$url"
    said "captures, and has 1" server.log
    quietly examples/ctf-bots --server "$url" --bots 12 --duration 5
    said "[1-9][0-9]* pairs judged: 0 ghosts, 0 missing, 0 wrong properties"
    quietly examples/ctf-client "$url"
    said "flag [0-9]+ comes into view"
    stop_serving
    quietly "$prefix/bin/ambit-inspect" verify logs
    cat logs/*/interest-*.jsonl >interest.log
    for reason in always with_parent out_of_range; do
        grep -q "\"reason\":\"$reason\"" interest.log || fail "the game's log has no $reason"
    done
}

check_island() {
    quietly examples/island/island-tests
    rm -r logs
    serve examples/island/island-server
    quietly examples/island/island-bots --server "$url" --bots 20 --duration 6
    said "[1-9][0-9]* pairs judged: 0 ghosts, 0 missing, 0 wrong properties"
    stop_serving
    said "^dungeons opened: [1-9]" server.log
    [[ $(find saves -name '*.character' | wc -l) == 20 ]] || fail "the bots were not all saved"
    quietly "$prefix/bin/ambit-inspect" verify logs
}

check_fetch_content() {
    # A repository of the working tree, so that what is not yet committed is checked too.
    mkdir origin
    tar -C "$root" --exclude node_modules -c CMakeLists.txt cmake proto server client_sim bindings \
        config examples | tar -C origin -x
    quietly git -C origin init -b main
    quietly git -C origin add .
    quietly git -C origin -c user.name=test -c user.email=test@example.invalid \
        -c commit.gpgsign=false commit -m "Ambit"
    quietly cmake -S "$here/fetched" -B fetched -DAMBIT_URL="file://$work/origin" "${hide[@]}"
    said "building ambit::spatial alone"
    quietly cmake --build fetched
    run_library_examples fetched/examples
}

check_subdirectory() {
    quietly consume subdirectory "$every_target" -DAMBIT_SOURCE="$root"
    check_inherited_flags subdirectory
}

check_spatial_only() {
    quietly cmake -S "$root" -B spatial -DAMBIT_SPATIAL_ONLY=ON
    said "^CMAKE_BUILD_TYPE:STRING=Release" spatial/CMakeCache.txt
    if grep -Ei '^(boost|protobuf|fmt|pkg_config|gtest)_' spatial/CMakeCache.txt; then
        fail "AMBIT_SPATIAL_ONLY looks for more than Highway"
    fi
    refused "Ambit needs Protobuf, .*Boost" cmake spatial -DAMBIT_SPATIAL_ONLY=OFF "${hide[@]}"
}

check_client_only() {
    local package absent=()
    for package in Boost ICU fmt spdlog simdjson date tomlplusplus CLI11 pugixml ZLIB nlohmann_json; do
        absent+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
    done
    refused 'AMBIT_COMPONENTS has no "physics"' cmake -S "$root" -B client -DAMBIT_COMPONENTS=physics
    quietly cmake client -DAMBIT_COMPONENTS="spatial;client" -DCMAKE_BUILD_TYPE=None \
        -DAMBIT_BUILD_TESTS=OFF "${absent[@]}"
    if grep -E '^(zstd|uriparser|prometheus|nats|AMBIT_CSV)_' client/CMakeCache.txt; then
        fail "the client looks for what only the server needs"
    fi
    quietly cmake --build client
    quietly cmake --install client --prefix client-prefix
    quietly consume client-user client -DCMAKE_PREFIX_PATH="$work/client-prefix" "${absent[@]}"
    quietly cmake --build client-user
    refused "no ambit::server" consume client-user server -DCOMPONENTS=server
}

check_debian_package() {
    quietly cpack --config "$build/CPackConfig.cmake" -B deb
    quietly dpkg-deb --field deb/ambit_*.deb Depends
    said "libsodium"
    said "libprotobuf"
    quietly dpkg-deb --extract deb/ambit_*.deb unpacked
    local config=unpacked/usr/share/ambit/config
    serve unpacked/usr/bin/ambit-server --config $config/server.toml \
        --set world.map=$config/maps/arena.tmj
    quietly unpacked/usr/bin/ambit-sim --server "$url" --bots 20 --duration 3 --scenario combat
    stop_serving
}

check_samples() {
    quietly "$here/check_samples.sh" "$prefix" "$root"/*.md \
        "$root"/docs/{tutorial,library,height,testing,island,cluster-games}.md
    local fence='```'
    printf '%s\n' "${fence}cpp" "Interest interest;" "interest.gone();" "$fence" >stale.md
    refused "stale-line-1 is neither" "$here/check_samples.sh" "$prefix" stale.md
    printf '%s\n' "${fence}cpp" "int main() { return gone; }" "$fence" >broken.md
    refused "broken-line-1.cpp.*error" "$here/check_samples.sh" "$prefix" broken.md
}

run_checks installation find_package c_library examples island fetch_content subdirectory \
    spatial_only client_only debian_package samples
