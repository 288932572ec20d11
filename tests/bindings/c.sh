#!/usr/bin/env bash
# c.sh BUILD_DIR PACKAGE_DIR uses the C package as a stranger would: from a copy in another folder,
# with pkg-config and a C99 compiler.
set -euo pipefail
build=$(cd "$1" && pwd)
package=$(cd "$2" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/../support/scripts.sh"

cp -r "$package" moved
export PKG_CONFIG_LIBDIR=$work/moved/lib/pkgconfig
read -ra flags <<<"$(pkg-config --cflags --libs ambit) -Wl,-rpath,$work/moved/lib"

# compile NAME builds and lints NAME.c.
compile() {
    quietly cc -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror "$1.c" "${flags[@]}" \
        -o "$1"
    quietly clang-tidy-22 --config-file="$root/.clang-tidy" --header-filter=/ambit/ "$1.c" -- \
        -std=c99 -I moved/include
}

check_one_folder() {
    ldd moved/lib/libambit.so >loaded.log
    said "libambit_sodium.so => $work/moved/lib" loaded.log
    if grep -Ev "$work/moved/lib|linux-vdso|ld-linux|lib(c|m|gcc_s|stdc\+\+)\.so" loaded.log; then
        fail "the library loads more than its own folder and the runtimes"
    fi
}

check_manual() {
    awk '/^```/ { file = $0 == "```c" ? "manual-" ++count ".c" : ""; next } file { print >file }' \
        "$root/docs/c.md"
    compile manual-2
    quietly ./manual-2
    said "^leaves at 56 m"
    quietly "$build/bin/ambit-inspect" why logs --observer 7 --entity 2 --tick 150
    said "70(\.0+)? m"

    compile manual-1
    serve "$build/bin/ambit-server" --set world.size=10000
    quietly ./manual-1 "$url"
    stop_serving
    said "^left: "
    awk -F '[ ,]' '$1 == "at" { if (!first) first = $2; last = $2 } END { exit last - first < 9 }' \
        last.log || fail "the manual's player did not walk east:"$'\n'"$(cat last.log)"
}

check_acceptance() {
    cp "$here/accept.c" .
    compile accept
    "$here/accept.sh" "$build" "$work/accept"
}

run_checks one_folder manual acceptance
