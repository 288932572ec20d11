#!/usr/bin/env bash
# Holds the includes to the project's layers; docs/architecture.md gives the reasons.
# usage: check_layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "${BASH_SOURCE[0]}")/..}"

mapfile -t folders < <(sed -n 's/^ambit_folder(\([^ ]*\) .*/\1/p' CMakeLists.txt)
folders=(server/base "${folders[@]}")
status=0

# forbid PATTERN CAUSE GREP_ARGUMENT...: fails for each line of C++ that matches.
forbid() {
    local found result=0
    found=$(grep -rnHE --include='*.[ch]pp' "${@:3}" -e "$1") || result=$?
    [[ -z $found ]] || echo "${found//$'\n'/  <- $2$'\n'}  <- $2"
    # grep gives 1 for no match, and 2 if a path is missing, which would turn a rule off.
    ((result == 1)) || status=1
}

# The folder that holds a file: the deepest in the list.
declare -A rank
for index in "${!folders[@]}"; do
    rank[${folders[index]}]=$index
done
folder_of() {
    folder=$1
    while [[ -z ${rank[$folder]:-} && $folder == */* ]]; do
        folder=${folder%/*}
    done
}

declare -A public_headers
while read -r header; do
    public_headers[${header#*/include/}]=$header
done < <(find server client_sim bindings/c -path '*/include/ambit/*.h*')

# The client libraries must build without the server's dependencies. The simulator also reads files.
for_clients='^(server/(base|spatial|rules|arena/rules)|proto|proto/(url|web)|client_sim/.*)$'
for_simulator='^(server/text|proto/tokens)$'
while IFS=: read -r file line include; do
    include=${include:10:-1}
    folder_of "${public_headers[$include]:-$include}"
    used=$folder
    folder_of "$file"
    if ((${rank[$used]:-999} > ${rank[$folder]:-0})) ||
        [[ $folder == client_sim/* && ! $used =~ $for_clients &&
            ! ($folder == client_sim/bots && $used =~ $for_simulator) ]]; then
        echo "$file:$line:$include  <- $folder may not use $used"
        status=1
    fi
done < <(grep -rnoE --include='*.[ch]pp' '^#include ("[^"]+"|<ambit/[^>]+>)' \
    proto server client_sim bindings/c)

forbid '^#include "(proto|server/([^a]|a[^r]))' "the stock game may use only public headers" \
    server/arena
forbid '^#include ("|<(boost|hwy|google|spdlog|fmt|nlohmann|toml|sodium|unicode|simdjson))' \
    "a public header may show no private header or dependency" \
    {server,client_sim}/*/include server/arena/rules/include
forbid '^#include <(boost/|sys/(socket|epoll|time)|netinet/|unistd|thread>)' \
    "only net/, web/ and the programs may touch sockets, clocks and threads" --exclude=process.cpp \
    --exclude=machine.hpp --exclude-dir=web proto server/{base,spatial,rules,world,replication,cluster,core,local,arena} \
    client_sim/{client,link,bots}
forbid '__builtin_|__attribute__|__declspec|\[\[gnu::|\basm\b|#pragma (GCC|clang|warning)' \
    "what differs between compilers belongs in server/base/compiler.hpp" --exclude=compiler.hpp \
    proto server client_sim
forbid '\bstd::(a?(sin|cos|tan)h?|atan2|exp|log|pow|hypot|cbrt|lerp)\(' \
    "C libraries round this differently, and sets and moves must be the same on each" \
    server/{spatial,rules,arena/rules}

# Only a source file of these may include them, so that no header passes them on.
outside_world=(proto client_sim server --exclude-dir=world)
forbid '^#include "server/world/state\.hpp"' \
    "only the code that runs a tick may use the world's private state" \
    "${outside_world[@]}" --exclude=server_core.cpp
forbid '^#include "server/world/state\.hpp"' "a header would pass the world's private state on" \
    server/world --exclude='*.cpp'
forbid '^#include "server/world/seating\.hpp"' "only the lobby may seat clients" \
    "${outside_world[@]}" --exclude='lobby*.cpp'

# What runs on workers is given the world as const. It may neither name a way to change it, nor cast
# the const away; and the records that it is given have no member that escapes const.
forbid '\b(World|Seating|State|Game|const_cast)\b *[&*<]' "a worker may not write to the world" \
    server/replication server/core/connection
forbid '[wW]orkers_?(\(\))?(\.|->)run\b' "work is handed to workers only in connection/rounds.cpp" \
    server/{world,replication,journal,core,arena} --exclude=rounds.cpp
forbid '\bmutable\b' "a worker may not write to the world" \
    server/world/{news,read_only_world,recent_changes,records}.hpp
exit "$status"
