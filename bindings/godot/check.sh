#!/usr/bin/env bash
# check.sh BUILD_DIR PACKAGE_DIR [CHECK...] builds, lints and packages the Godot addon, and tests it
# from projects outside the checkout. BUILD_DIR has built the three programs, trace_reference,
# ctf-server and island-server. PACKAGE_DIR is the C package. The tests need Godot 4.5 or later.
set -euo pipefail
if (($# < 2)) || [[ ! -x $1/bin/ambit-server || ! -d $2 ]]; then
    echo "usage: $0 BUILD_DIR PACKAGE_DIR [CHECK...]" >&2
    exit 2
fi
native=$(cd "$1" && pwd)
bin=$native/bin
package=$(cd "$2" && pwd)
source "$(dirname "$0")/project.sh"
for program in "$native/examples/ctf-server" "$bin"/{island-server,trace_reference}; do
    [[ -x $program ]] || fail "$program has not been built"
done
export XDG_CONFIG_HOME=$work/home XDG_DATA_HOME=$work/home

# Godot reports errors and leaks in its output, and still exits with 0.
no_complaints() {
    ! grep -Eq 'ERROR|WARNING' "$1" || fail "Godot complained:"$'\n'"$(cat "$1")"
}

# run_suite PROJECT SCRIPT ARGUMENTS... A suite judges the errors that come before its last line.
run_suite() {
    quietly timeout 300 "$godot" --headless --path "$1" --script "$2" -- "${@:3}"
    said '^ran [1-9][0-9]* tests, with 0 failures'
    sed '/^test_/,/^ran /d' last.log >outside.log
    no_complaints outside.log
}

# run_client_suite PROJECT SCRIPT, against the server that is running.
run_client_suite() {
    local admin
    admin=$(sed -n 's/^inspector \(http:[^ ]*\).*/\1/p' server.log)
    [[ -n $admin ]] || fail "the server did not name its admin port:"$'\n'"$(cat server.log)"
    run_suite "$1" "$2" "$url" "$bin/ambit-server" "$admin" "$server_pid"
    stop_serving
}

check_build() {
    "$here/build.sh" "$package"
}

check_lint() {
    local sources
    mapfile -t sources < <(cd "$root" && find bindings/godot/src -name '*.cpp')
    find "$here/src" -name '*.[ch]pp' -exec clang-format-19 --dry-run --Werror {} +
    "$root/cmake/tidy.sh" "$root/build/godot/linux-$architecture" "${sources[@]}"
    find "$here" -name '*.gd' | while read -r script; do
        ! expand -t 4 "$script" | grep -En '.{101}' || fail "$script has lines over 100 columns"
    done
}

# Each block of GDScript in the manual must be whole lines of a script, indentation aside.
check_manual() {
    local block scripts
    scripts=$(cat "$here"/{demo,tests}/*.gd | sed 's/^\s*//')
    awk '/^```/ { file = "" } file { print > file } /^```gdscript/ { file = "line-" NR }' \
        "$root/docs/godot.md"
    for block in line-*; do
        [[ $'\n'$scripts$'\n' == *$'\n'"$(sed 's/^\s*//' "$block")"$'\n'* ]] ||
            fail "the block at $block of docs/godot.md is not an excerpt"
    done
}

check_import() {
    local project
    for project in tests demo; do
        make_project $project
        no_complaints last.log
        quietly "$godot" --headless --path $project --script "$here/tests/strict.gd"
        quietly "$godot" --headless --path $project --script "$here/tests/load_all.gd"
        no_complaints last.log
    done
    echo 'var untyped = 1' >demo/addons/ambit/planted.gd
    "$godot" --headless --path demo --script "$here/tests/load_all.gd" >last.log 2>&1
    said 'has no static type.*treated as error'
    rm demo/addons/ambit/planted.gd
}

check_editor() {
    serve "$bin/ambit-server"
    sed "s|^player_name.*|server = \"$url\"|" demo/arena.tscn >demo/edited.tscn
    quietly "$godot" --headless --path demo --editor edited.tscn --frame-delay 20 --quit-after 100
    no_complaints last.log
    stop_serving
    said 'no client joined' server.log
}

check_interest() {
    run_suite tests interest_test.gd "$work/interest"
    quietly "$bin/ambit-inspect" why interest --observer 7 --entity 2 --tick 15
    said 'guard.* is not in the set of .*Zoë.* because .*wall'
    run_suite tests history_test.gd
}

check_visibility() {
    run_suite tests visibility_test.gd "$work/visibility"
    local peer tick
    read -r peer tick < <(jq -r 'select(.event == "leave" and .entity == 2) |
        "\(.observer) \(.tick)"' visibility/*/interest-*.jsonl)
    quietly "$bin/ambit-inspect" why visibility --observer "$peer" --entity 2 --tick "$tick"
    said 'is not in the set .* 60 m away'
}

check_client() {
    serve "$bin/ambit-server" --set world.size=30 --set world.npcs=200
    run_client_suite tests client_test.gd
}

check_heights() {
    serve "$bin/ambit-server" --set world.map="$root/config/maps/towers.tmj" \
        --set arena.height=true --set interest.enter_radius=300 --set interest.leave_radius=310
    run_client_suite tests heights_test.gd
}

check_examples() {
    serve "$native/examples/ctf-server"
    run_client_suite tests flag_test.gd
    serve "$bin/island-server" --set island.start=quay --set island.monster_share=0
    run_client_suite tests island_test.gd
}

check_acceptance() {
    # shellcheck disable=SC2016
    "$root/tests/bindings/accept.sh" "$native" bash -o pipefail -c '"${@:2}" 2>&1 | tee -a "$1"' - \
        "$work/accept.log" "$godot" --headless --path "$work/tests" --script accept.gd --
    no_complaints accept.log
}

check_demo() {
    cp tests/{suite,probe,demo_test}.gd demo
    serve "$bin/ambit-server" --set world.map="$root/config/maps/arena.tmj"
    "$bin/ambit-sim" --server "$url" --bots 30 --no-referee >bots.log 2>&1 &
    run_client_suite demo demo_test.gd
    wait
}

check_export() {
    if [[ -n ${GODOT:-} ]]; then
        echo "No export is tried, since the template at hand is only for Debian's Godot"
        return
    fi
    cat >demo/export_presets.cfg <<PRESET
[preset.0]
name="Linux"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter="suite.gd,probe.gd,demo_test.gd"
[preset.0.options]
custom_template/release="$engine/root/usr/bin/godot-template-release"
binary_format/architecture="$architecture"
PRESET
    mkdir game
    quietly "$godot" --headless --path demo --export-release Linux "$work/game/arena"
    no_complaints last.log
    # Godot looks for its files beside the running program, which here is the loader.
    local libraries=("$engine"/root/usr/lib/*-linux-gnu)
    cp "${libraries[0]}"/ld-linux*.so.* game/loader
    mv game/arena.pck game/loader.pck
    serve "$bin/ambit-server"
    quietly game/loader --library-path "${libraries[0]}:${libraries[0]}/pulseaudio" game/arena \
        --headless --max-fps 60 --quit-after 180 -- "$url"
    no_complaints last.log
    stop_serving
    said '"event":"join".*"Godot"' "$(sed -n 's/^logs //p' server.log)"/interest-*.jsonl
}

"$godot" --version
if (($# > 2)); then
    run_checks build import "${@:3}"
else
    run_checks build lint manual import editor interest visibility client heights examples \
        acceptance demo export
fi
