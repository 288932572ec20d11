#!/usr/bin/env bash
# Plants one fault at a time in a copy of the sources, and requires the layer check to name it.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$root"/{CMakeLists.txt,proto,server,client_sim,bindings} "$copy"
"$root/cmake/check_layers.sh" "$copy"

# plant FILE LINE CAUSE
plant() {
    echo "$2" >>"$copy/$1"
    if said=$("$root/cmake/check_layers.sh" "$copy") || [[ $said != *"$1:"*"$3"* ]]; then
        echo "the layer check did not say \"$3\" of $2 in $1" >&2
        exit 1
    fi
    cp "$root/$1" "$copy/$1"
}

state='#include "server/world/state.hpp"'
plant server/replication/tracks.cpp "$state" "private state"
plant server/core/lobby.hpp "$state" "private state"
plant server/world/news.hpp "$state" "private state"
plant server/core/chronicle.cpp '#include "server/world/seating.hpp"' "only the lobby"
plant server/core/connection/link.cpp 'void write(World& world);' "a worker may not write"
plant server/replication/snapshot.cpp 'const_cast<world::Seat&>(seat);' "a worker may not write"
plant server/world/records.hpp 'mutable int changes;' "a worker may not write"
plant server/spatial/shapes.cpp '#include <ambit/rules/blob.hpp>' "may not use server/rules"
plant server/spatial/shapes.cpp 'float edge = std::cos(angle);' "round this differently"
plant client_sim/client/client.cpp '#include "server/text/text.hpp"' "may not use server/text"
plant client_sim/bots/bot.cpp '#include <ambit/world/game.hpp>' "may not use server/world"
plant server/rules/schema.cpp '__builtin_trap();' "compiler.hpp"
plant server/core/connection/rounds.cpp 'void write(world::State& world);' "a worker may not write"
plant server/core/lobby.cpp 'workers.run(seat_everyone);' "handed to workers only"

rm "$copy/server/world/records.hpp"
if "$root/cmake/check_layers.sh" "$copy" >/dev/null 2>&1; then
    echo "the layer check passed without a file that one of its rules names" >&2
    exit 1
fi
