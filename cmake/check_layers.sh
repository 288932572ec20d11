#!/usr/bin/env bash
# Holds the includes to the project's layers; docs/architecture.md gives the reasons.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

server=(proto server/{spatial,rules,settings,maps,world,replication,journal,inspector,core,net,arena,app})
client=(proto server/{spatial,rules} client_sim/{client,net,bots,app})
status=0

# forbid PATTERN CAUSE PATH...: fails for each include that matches.
forbid() {
    if grep -rnE --include='*.[ch]pp' "^#include $1" "${@:3}" | sed "s|\$|  <- $2|" | grep .; then
        status=1
    fi
}

# The two ways to include from a folder: by its path, and by its public name.
includes_of() {
    local public=("$1"/include/ambit/*)
    [[ -d ${public[0]} ]] && echo -n "<ambit/${public[0]##*/}/|"
    echo "\"$1/"
}

# check_order FOLDER...: each may use only those before it.
check_order() {
    local folder other allowed=" "
    for folder in "$@"; do
        allowed+="$folder "
        for other in "${server[@]}" "${client[@]:3}"; do
            if [[ $allowed != *" $other "* ]]; then
                forbid "($(includes_of "$other"))" "$folder may not use $other" "$folder"
            fi
        done
    done
}

check_order "${server[@]}"
check_order "${client[@]}"
check_order server/spatial
forbid '"server/([^a]|a[^r])' "the stock game may use only public headers" server/arena
forbid '("|<(boost|hwy|google|spdlog|fmt|nlohmann|toml|sodium))' \
    "a public header may show no private header or dependency" {server,client_sim}/*/include
forbid '<(boost/|sys/(socket|epoll|time)|netinet/|unistd|thread>)' \
    "only net/ and the programs may touch sockets, clocks and threads" \
    proto server/{spatial,rules,world,replication,core,arena} client_sim/{client,bots}
exit "$status"
