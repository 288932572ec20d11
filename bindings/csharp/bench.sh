#!/usr/bin/env bash
# bench.sh NATIVE_BUILD_DIR PACKAGE_DIR [ROUNDS] times a step for 10,000 moving observers, with the
# moves and the reading of every change, from C++, .NET and Mono in turn. A round's time is the
# median of 201 ticks. Each ratio is the median of the rounds' own, to C++ in the same round.
set -euo pipefail
if (($# < 2)) || [[ ! -x $1/bin/csharp_peer || ! -f $2/lib/libambit.so ]]; then
    echo "usage: $0 NATIVE_BUILD_DIR PACKAGE_DIR [ROUNDS], with csharp_peer built in the first" >&2
    exit 2
fi
peer=$(realpath "$1/bin/csharp_peer")
libraries=$(realpath "$2/lib")
rounds=${3:-11}
source "$(dirname "$0")/Packaging/dotnet.sh"
source "$csharp/../../tests/support/scripts.sh"

quietly build "$csharp/Bench"
"$peer" positions.bin
for ((round = 0; round < rounds; ++round)); do
    "$peer" | sed "s/^/$round C++ /"
    for runtime in dotnet mono; do
        LD_LIBRARY_PATH=$libraries on $runtime "$built/bin/Bench/release/Bench.dll" positions.bin |
            sed "s/^/$round $runtime /"
    done
done >rounds.txt

# The columns are the round, the runtime, the variant, the time and the hash.
jq --raw-input --null-input --raw-output '
    def median: sort | .[length / 2 | floor];
    def rounded: . * 100 | round / 100;
    [inputs | split(" ") | .[3] |= tonumber] as $rows
    | def peer: . as $row
        | first($rows[] | select(.[:3] == [$row[0], "C++", ($row[2] | split(",")[0])]));
    $rows | group_by(.[1:3])[] | map(.[3] / peer[3]) as $ratios
    | .[0][1:3] + ([(map(.[3]) | median), ($ratios | median, min, max)] | map(rounded)) + [.[0][4]]
    | @tsv' rounds.txt >table.txt
echo "runtime variant ms ratio least most hash" | cat - table.txt |
    xargs printf '%-8s %-12s %6s %6s %6s %6s  %s\n'
(($(cut -d ' ' -f 5 rounds.txt | sort -u | wc -l) == 1)) || fail "the changes differ"
