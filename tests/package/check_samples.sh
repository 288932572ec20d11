#!/usr/bin/env bash
# check_samples.sh PREFIX PAGE... checks the C++ blocks of Markdown pages. Each must be whole lines
# of a file in examples/, indentation aside, or else a program that builds against the Ambit
# installed in PREFIX and exits with 0.
set -euo pipefail
shopt -s nullglob

here=$(cd "$(dirname "$0")" && pwd)
prefix=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/blocks" "$work/programs"

unindented() {
    sed 's/^ *//' "$1"
}

is_excerpt() {
    local text file
    text=$(unindented "$1")
    [[ -n $text ]] || return 1
    for file in "$here"/../../examples/{,*/,*/*/}*.[ch]pp; do
        if [[ $'\n'$(unindented "$file")$'\n' == *$'\n'"$text"$'\n'* ]]; then
            return 0
        fi
    done
    return 1
}

# A block's file is named for its page and line.
for page in "$@"; do
    awk -v stem="$work/blocks/$(basename "$page" .md)" '
        file && /^ *```/ { close(file); file = ""; next }
        file { print > file }
        tolower($0) ~ /^ *``` *(cpp|c\+\+|cxx)/ { file = stem "-line-" NR ".cpp"; printf "" > file }
    ' "$page"
done

blocks=("$work"/blocks/*.cpp)
if ((${#blocks[@]} == 0)); then
    echo "there is no C++ block in $*" >&2
    exit 1
fi
for block in "${blocks[@]}"; do
    if is_excerpt "$block"; then
        continue
    elif grep -q '^int main(' "$block"; then
        cp "$block" "$work/programs"
    else
        echo "$(basename "$block" .cpp) is neither an excerpt of examples/ nor a program" >&2
        exit 1
    fi
done

programs=("$work"/programs/*.cpp)
if ((${#programs[@]} > 0)); then
    cmake -G Ninja -S "$here/samples" -B "$work/build" -DCMAKE_PREFIX_PATH="$prefix" \
        -DPROGRAMS="$work/programs"
    cmake --build "$work/build"
fi
for program in "${programs[@]}"; do
    name=$(basename "$program" .cpp)
    if ! (cd "$work" && timeout 60 "build/$name"); then
        echo "$name failed when run" >&2
        exit 1
    fi
done
echo "${#blocks[@]} samples hold, of which ${#programs[@]} are whole programs"
