#!/usr/bin/env bash
# tidy.sh BUILD_DIR SOURCE... runs clang-tidy on each unit that the build compiles, and fails if that
# leaves out one of the sources.
#
# Version 22 skips the system headers, on which 19 spends four fifths of its time.
#
# A unit that passes is remembered by a hash of the linter, its settings, the command and every file
# that the unit includes, so it is checked again only when one of those changes.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$1
shift
commands=$build/compile_commands.json
passed=${XDG_CACHE_HOME:-$HOME/.cache}/ambit/tidy
mkdir -p "$passed"
find "$passed" -type f -mtime +30 -delete
linter=$(clang-tidy-22 --version | grep version; cat .clang-tidy cmake/tidy.sh)

units() {
    jq -r '.[].file | select(endswith(".pb.cc") | not)' "$commands" | sort -u
}

check_unit() {
    local unit=$1 command key findings
    command=$(jq -r --arg unit "$unit" 'first(.[] | select(.file == $unit)).command' "$commands")
    # The text with every include pasted in, comments and macros kept. The checkout's own path is
    # left out, so that a fresh clone finds the same key.
    key=$({
        echo "$linter $command"
        cd "$build" && eval "clang++-22 ${command#* } -w -E -frewrite-includes -o -"
    } | sed "s|$PWD||g" | sha256sum)
    key=$passed/${key%% *}
    if [[ -e $key ]] || findings=$(clang-tidy-22 -p "$build" --quiet \
        --extra-arg=-Wno-unknown-warning-option "$unit" 2>&1); then
        touch "$key"
    else
        echo "$findings" >&2
        return 1
    fi
}

# A unity file is a list of includes.
covered=$(units | while read -r unit; do
    echo "$unit"
    [[ $unit != */Unity/* ]] || sed -n 's/^#include "\(.*\)"$/\1/p' "$unit"
done)
for source in "$@"; do
    if ! grep -qxF "$PWD/$source" <<<"$covered"; then
        echo "$source is in no target, so clang-tidy cannot check it" >&2
        exit 1
    fi
done

export -f check_unit
export build commands passed linter
# shellcheck disable=SC2016
units | xargs -d '\n' -P "$(nproc)" -n 1 bash -euo pipefail -c 'check_unit "$1"' -
