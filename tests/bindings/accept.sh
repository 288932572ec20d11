#!/usr/bin/env bash
# accept.sh BUILD_DIR COMMAND... holds a program written on a binding to the C++ library's results.
# BUILD_DIR has built the three programs and trace_reference. COMMAND runs in a temporary folder, so
# give it whole paths. It must take these arguments, and may print other lines besides those here.
#
#   trace FILE ENTER LEAVE circle|cone
#       Steps interest once for each tick of a file with the columns tick,id,x,y, as
#       trace_reference.cpp does. Prints "enter TICK OBSERVER ENTITY" or "leave ..." for each change.
#   play URL
#       Joins the stock game as a guest, and shoots at the nearest player for at least 4 s. Prints
#       "observer ID", "set NEWEST_TICK ID..." five times a second, and "hit TARGET" for each hit.
#
# AMBIT_TRACE may name a trace to use in place of the generated one.
set -euo pipefail
if (($# < 2)) || [[ ! -x $1/bin/trace_reference ]]; then
    echo "usage: $0 BUILD_DIR COMMAND..., where BUILD_DIR has built trace_reference" >&2
    exit 2
fi
bin=$(cd "$1/bin" && pwd)
program=("${@:2}")
source "$(dirname "$0")/../support/scripts.sh"

# Leaves the program's output in said.log, with Windows' line ends made plain.
run_program() {
    "${program[@]}" "$@" >raw.log 2>errors.log ||
        fail "${program[*]} $*"$'\n'"$(tail -n 20 raw.log errors.log)"
    tr -d '\r' <raw.log >said.log
}

# 150 walkers who come and go. Positions are in 256ths of a metre, which every parser reads alike.
write_trace() {
    awk 'function roll(sides) { seed = seed * 16807 % 2147483647; return seed % sides }
        BEGIN {
            seed = 1
            print "tick,id,x,y"
            for (id = 1; id <= 150; ++id) { x[id] = roll(7680); y[id] = roll(7680) }
            for (tick = 0; tick < 200; ++tick) for (id = 1; id <= 150; ++id) {
                x[id] += roll(129) - 64
                y[id] += roll(129) - 64
                if ((tick + id * 7) % 90 < 80)
                    printf "%d,%d,%.8f,%.8f\n", tick, id, x[id] / 256, y[id] / 256
            }
        }'
}

check_trace() {
    local shape trace=${AMBIT_TRACE:-$work/trace.csv}
    write_trace >trace.csv
    for shape in circle cone; do
        "$bin/trace_reference" trace "$trace" 3 3.5 $shape | sort >wanted.log
        (($(wc -l <wanted.log) > 1000)) || fail "the trace has too few changes to show anything"
        run_program trace "$trace" 3 3.5 $shape
        sed -En '/^(enter|leave) /p' said.log | sort | diff wanted.log - >diff.log ||
            fail "with ${shape}s, its changes differ from C++'s:"$'\n'"$(head diff.log)"
    done
}

check_play() {
    serve "$bin/ambit-server" --set world.size=150
    # The bots end by themselves when the server stops.
    "$bin/ambit-sim" --server "$url" --bots 40 --duration 120 --no-referee >bots.log 2>&1 &
    run_program play "$url"
    stop_serving
    wait

    local observer tick held logged target
    observer=$(sed -n 's/^observer //p' said.log)
    (($(grep -Ec '^set [0-9]+ [0-9]' said.log) >= 5)) || fail "it held too few sets to judge"
    while read -r _ tick held; do
        held=$(xargs -n 1 <<<"$held" | sort -n | xargs)
        logged=$("$bin/ambit-inspect" set logs --observer "$observer" --tick "$tick" --json |
            jq '.entities[]' | sort -n | xargs)
        [[ $held == "$logged" ]] || fail "at tick $tick it held $held, but the log says $logged"
    done < <(grep '^set ' said.log)

    said '^hit [0-9]+$' said.log
    jq -r "select(.event == \"shot\" and .observer == $observer and .verdict == \"hit\").target" \
        logs/*/interest-*.jsonl >hits.log
    while read -r _ target; do
        said "^$target\$" hits.log
    done < <(grep '^hit ' said.log)
}

run_checks trace play
