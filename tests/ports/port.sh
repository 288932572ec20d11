# shellcheck shell=bash
# What windows.sh and arm.sh share. Each sets `port` before it sources this, and afterwards sets
# `package`, `c_compiler`, `suffix` for a program's name, and the command `emulator`.

source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
if (($# != 1)) || [[ ! -x $1/bin/trace_reference ]]; then
    echo "usage: $0 BUILD_DIR, a native build of the three programs and trace_reference" >&2
    exit 2
fi
native=$(realpath "$1")
folder=$source_dir/build/ports-${port:?}
build=$folder/ambit
package="" c_compiler="" suffix="" emulator=()
tests=(spatial journal c ports)
# shellcheck source=../support/scripts.sh
source "$source_dir/tests/support/scripts.sh"

# cross_build TOOLCHAIN CMAKE_ARGUMENT...
cross_build() {
    quietly cmake -S "$source_dir" -B "$build" --toolchain "$source_dir/cmake/toolchains/$1.cmake" \
        -DAMBIT_COMPONENTS=c -DAMBIT_BUILD_TESTS=OFF -DAMBIT_PORT_TESTS=ON \
        -DAMBIT_WARNINGS_AS_ERRORS=ON "${@:2}"
    quietly cmake --build "$build" --target ambit_c "${tests[@]/%/_test}"
}

# run_tests NAME [ARGUMENT...] runs one folder's tests in one process, since each start is slow.
run_tests() {
    quietly "${emulator[@]}" "$build/tests/$1/$1_test$suffix" "${@:2}"
    said '^\[  PASSED  \] [1-9]'
}

check_tests() {
    local name
    for name in "${tests[@]}"; do
        run_tests "$name"
    done
}

# compile SOURCE [ARGUMENT...] builds a C99 program here, on nothing but a copy of the package.
compile() {
    local flags
    [[ -d package ]] || cp -r "$package" package
    cp "$source_dir/$1" "$source_dir/tests/ports/check.h" .
    read -ra flags < <(PKG_CONFIG_LIBDIR=$work/package/lib/pkgconfig \
        pkg-config --cflags --libs ambit)
    quietly "$c_compiler" -std=c99 -Wall -Wextra -Wpedantic -Werror "${1##*/}" "${flags[@]}" \
        -o "$(basename "$1" .c)$suffix" "${@:2}"
}

check_acceptance() {
    compile tests/bindings/accept.c -lm
    quietly "$source_dir/tests/bindings/accept.sh" "$native" "${emulator[@]}" "$work/accept$suffix"
}

check_journal() {
    compile tests/ports/journal.c
    quietly "${emulator[@]}" "./journal$suffix"
    said '^folder lögs.日本.run-'
    quietly "$native/bin/ambit-inspect" verify lögs/日本
    zstd -dcf lögs/日本/*/interest-*.jsonl.zst lögs/日本/*/interest-*.jsonl >lines.log
    said Zoë lines.log
    ! grep -q $'\r' lines.log || fail "the log has Windows' line ends"
}

# Starts a server whose certificate is for 127.0.0.1, from the authority in 日本.pem.
serve_tls() {
    local make=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2)
    quietly "${make[@]}" -subj "/CN=Test authority" -keyout authority.key -out 日本.pem
    quietly "${make[@]}" -subj "/CN=Test server" -keyout server.key -out server.pem \
        -CA 日本.pem -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 \
        -addext basicConstraints=CA:false
    serve "$native/bin/ambit-server" \
        --set net.tls_cert_file=server.pem --set net.tls_key_file=server.key
}

check_tls() {
    compile tests/ports/visit.c
    serve_tls
    refused "is not trusted" "${emulator[@]}" "./visit$suffix" "$url"
    quietly "${emulator[@]}" "./visit$suffix" "$url" trust
    stop_serving
}
