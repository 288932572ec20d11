#!/usr/bin/env bash
# Runs one world on three nodes and a broker, all on loopback, and restarts a node under the bots.
# usage: cluster_demo.sh FOLDER_OF_PROGRAMS, with nats-server on the PATH
set -euo pipefail
bin=$1
logs=logs/cluster
work=$(mktemp -d)
declare -A pids players admins

clean_up() {
    local pid
    # What is still running after a failure or Ctrl-C has nothing to hand over.
    for pid in $(jobs -p); do
        kill -KILL "$pid" 2>/dev/null || true
    done
    wait 2>/dev/null
    rm -rf "$work"
}
trap clean_up EXIT

# await NAME PATTERN waits for a process to print a line.
await() {
    local deadline=$((SECONDS + 30))
    until grep -qs "$2" "$work/$1.log"; do
        if ! kill -0 "${pids[$1]}" 2>/dev/null || ((SECONDS > deadline)); then
            echo "$1 did not start:" >&2
            cat "$work/$1.log" >&2
            exit 1
        fi
        sleep 0.1
    done
}

start_broker() {
    nats-server -a 127.0.0.1 -p -1 -js -sd "$work/store" 2>"$work/broker.log" &
    pids[broker]=$!
    await broker 'Server is ready'
    broker=nats://$(sed -n 's/.*Listening for client connections on //p' "$work/broker.log")
    echo "The broker is at $broker"
}

start_node() {
    rm -f "$work/$1.log"
    "$bin/ambit-server" --set net.udp_port=0 --set net.http_port=0 --set admin.port=0 \
        --set cluster.nats="$broker" --set cluster.node="$1" --set auth.key_file="$work/key" \
        --set auth.guests=true --set world.size=300 --set log.dir="$logs" 2>"$work/$1.log" &
    pids[$1]=$!
    await "$1" '^joined '
    await "$1" '^inspector '
    players[$1]=$(awk '$1 == "players" { print $2 }' "$work/$1.log")
    admins[$1]=$(awk '$1 == "inspector" { print $2 }' "$work/$1.log")
    echo "Node $1 has joined. Watch it at ${admins[$1]}"
}

stop() {
    kill -TERM "${pids[$1]}"
    if ! wait "${pids[$1]}"; then
        echo "Node $1 failed:" >&2
        cat "$work/$1.log" >&2
        exit 1
    fi
}

show_nodes() {
    printf '\n$ ambit-server ctl --admin %s nodes\n' "${admins[a]}"
    "$bin/ambit-server" ctl --admin "${admins[a]}" nodes
    echo
}

"$bin/ambit-server" keygen >"$work/key"
start_broker
for node in a b c; do
    start_node "$node"
done

echo "150 bots join, and play for 30 s"
"$bin/ambit-sim" --server "${players[a]}" --server "${players[b]}" --server "${players[c]}" \
    --bots 150 --scenario skirmish --duration 30 >"$work/report" 2>&1 &
pids[bots]=$!
sleep 10
show_nodes

echo "Node b gets SIGTERM, hands its players over, and starts again"
stop b
start_node b
sleep 12
show_nodes

status=0
wait "${pids[bots]}" || status=$?
cat "$work/report"
for node in c b a; do
    stop "$node"
done

cat <<TEXT

To look further, in the logs of all the nodes:
  $bin/ambit-inspect view   $logs
  $bin/ambit-inspect verify $logs
docs/cluster.md says how to start nodes yourself, and docs/cluster-brokers.md how to run NATS.
TEXT
((status == 0))
