# shellcheck shell=bash
# What the scripted checks share. Sourcing it moves to a temporary folder, `work`, which is deleted
# at the end.

work=$(mktemp -d)
server_pid=""
export CMAKE_GENERATOR=Ninja
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
unset CMAKE_BUILD_TYPE CXXFLAGS

clean_up() {
    if [[ -n $server_pid ]]; then
        kill "$server_pid" 2>/dev/null || true
        wait "$server_pid" || true
    fi
    rm -rf "$work"
}
trap clean_up EXIT
cd "$work" || exit

fail() {
    echo "failed: $*" >&2
    exit 1
}

# Keeps a command's output in last.log, and shows it if the command fails.
quietly() {
    "$@" >last.log 2>&1 || fail "$*"$'\n'"$(cat last.log)"
}

# said PATTERN [FILE]
said() {
    grep -Eq -- "$1" "${2:-last.log}" || fail "no \"$1\" in:"$'\n'"$(cat "${2:-last.log}")"
}

# refused PATTERN COMMAND... requires the command to fail, and to say why.
refused() {
    if "${@:2}" >last.log 2>&1; then
        fail "this should have been refused: ${*:2}"
    fi
    said "$1"
}

# Starts a server on free ports, logging to $work/logs, and sets url.
serve() {
    : >server.log
    "$@" --set net.udp_port=0 --set net.http_port=0 --set admin.port=0 --set log.dir="$work/logs" \
        >>server.log 2>&1 &
    server_pid=$!
    for _ in {1..200}; do
        url=$(sed -n 's/^players \(https\?:[^ ]*\).*/\1/p' server.log)
        [[ -z $url ]] || return 0
        sleep 0.1
    done
    fail "$1 did not start:"$'\n'"$(cat server.log)"
}

stop_serving() {
    kill "$server_pid" || true
    wait "$server_pid" || fail "the server broke:"$'\n'"$(cat server.log)"
    server_pid=""
}

run_library_examples() {
    quietly "$1/interest-loop"
    said "the tower enters, in_range"
    said "the mine leaves, destroyed"
    said "the guard leaves, out_of_range"
    quietly "$1/collisions"
    said "both find [1-9][0-9]* collisions"
}

# run_checks NAME... runs each function check_NAME, and prints its time.
run_checks() {
    local check began
    for check in "$@"; do
        began=$SECONDS
        "check_$check"
        echo "ok  ${check//_/ } ($((SECONDS - began)) s)"
    done
}
