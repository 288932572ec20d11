#!/usr/bin/env bash
# abi.sh PACKAGE_DIR [--record] holds the C API's header and library to abi.txt, which lists the
# released ABI on a 64-bit system. --record appends what has been added to the header since.
set -euo pipefail
package=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/../support/scripts.sh"
export LC_ALL=C

# The structs that are passed with their size, or only by the library and one at a time.
can_grow='_(def|info|state|status)$|^ambit_move$'

# Writes the ABI of the headers in a folder to facts.txt.
describe() {
    clang-19 -std=c99 -I "$1" -fsyntax-only -Xclang -ast-dump=json "$1/ambit/ambit.h" |
        jq -rf "$here/abi.jq" >describe.c
    cc -I "$1" describe.c -o describe
    ./describe >facts.txt
}

# Fails, with a line for each, if facts.txt has lost or changed anything in abi.txt.
compare() {
    awk -v can_grow="$can_grow" '
        function fault(text) { print text; failed = 1 }
        FILENAME == "facts.txt" { today[$0] = 1; if ($1 == "struct") size[$2] = $3; next }
        { released[$0] = 1 }
        $1 == "struct" { released_size[$2] = $3 }
        !($0 in today) && !($1 == "struct" && $2 ~ can_grow && size[$2] > $3) {
            fault("changed or gone: " $0)
        }
        END {
            for (fact in today) {
                # An older program may leave anything in its padding.
                if (split(fact, word) && word[1] == "member" && !(fact in released) &&
                    word[3] < released_size[word[2]] + 0)
                    fault("inside a released struct: " fact)
            }
            exit failed
        }' facts.txt "$here/abi.txt"
}

additions() {
    grep -vxFf "$here/abi.txt" facts.txt || true
}

check_header() {
    describe "$package/include"
    quietly compare
    [[ -z $(additions) ]] || fail "record these with \`./dev bindings --record\`:"$'\n'"$(additions)"
}

check_exports() {
    nm -D --defined-only "$package/lib/libambit.so" | awk '{ print $3 }' | sort >exported.txt
    awk '$1 == "function" { print $2 }' facts.txt | sort | diff - exported.txt >diff.log ||
        fail "the library must export the header's functions and no more:"$'\n'"$(cat diff.log)"
}

# A struct that grows must still be taken at the size that older programs pass.
check_released_sizes() {
    awk 'BEGIN { print "#include \"bindings/c/call.hpp\"\n#include <ambit/ambit.h>" }
        $1 == "struct" && $2 != "ambit_move" && !seen[$2]++ {
            printf "static_assert(ambit::c::first_size<%s> == %d);\n", $2, $3
        }' "$here/abi.txt" >sizes.cpp
    quietly c++ -std=c++20 -fsyntax-only -I "$root" -I "$root/server/spatial/include" \
        -I "$package/include" sizes.cpp
}

# plant HEADER SED_SCRIPT describes the headers with one of them edited.
plant() {
    rm -rf planted
    cp -r "$package/include" planted
    sed -i "$2" "planted/ambit/c/$1.h"
    ! cmp -s {planted,"$package/include"}/ambit/c/"$1.h" || fail "$2 changes nothing"
    describe planted
}

check_planted_breaks() {
    local header edit complaint
    while IFS='|' read -r header edit complaint; do
        plant "$header" "$edit"
        refused "$complaint" compare
    done <<'TABLE'
walls|/ambit_walls_remove/d|gone: function ambit_walls_remove
walls|s/walls, uint32_t space);/walls, uint64_t space);/|gone: function ambit_walls_unshare
walls|s/space, uint32_t source/source, uint32_t space/|gone: function ambit_walls_share
base|s/NO_LIMIT UINT32_MAX/NO_LIMIT 0/|gone: constant AMBIT_NO_LIMIT
base|s/float x, y, z;/float x, z, y;/|gone: member ambit_vec3 4 y
base|s/typedef double ambit_moment/typedef int64_t ambit_moment/|gone: type ambit_moment
base|s/AMBIT_BAD_SIZE = 4/AMBIT_BAD_SIZE = 40/|gone: constant AMBIT_BAD_SIZE
interest|s/^} ambit_change;/double time; &/|gone: struct ambit_change
interest|s/^} ambit_observer_def;/bool padding; &/|inside a released struct: .* padding
interest|s/ambit_id observer, ambit_id entity);/ambit_id entity);/|gone: type ambit_filter_fn
TABLE
    plant interest 's/^} ambit_observer_def;/double added; &/'
    quietly compare
}

if [[ ${2:-} == --record ]]; then
    describe "$package/include"
    compare
    added=$(additions)
    [[ -z $added ]] || echo "$added" >>"$here/abi.txt"
fi
run_checks header exports released_sizes planted_breaks
