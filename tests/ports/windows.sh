#!/usr/bin/env bash
# usage: windows.sh BUILD_DIR
# Builds build/packages/ambit-win-x64, and checks it under wine against a native build.
set -euo pipefail
port=windows
source "$(dirname "$0")/port.sh"

libraries=$folder/libraries
package=$source_dir/build/packages/ambit-win-x64
c_compiler=x86_64-w64-mingw32-gcc-posix
suffix=.exe
emulator=(timeout 600 wine)
export WINEPREFIX=$folder/wine WINEPATH="$work/package/bin" WINEDEBUG=-all
# Wine neither offers to download .NET or a browser, nor waits in its debugger after a crash.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
# Wine takes the encoding of file names from the locale.
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

check_libraries() {
    "$source_dir/tests/ports/windows_libraries.sh" "$libraries"
}

check_build() {
    cross_build windows-x64 -DCMAKE_FIND_ROOT_PATH="$libraries/usr"
    quietly "$source_dir/tests/ports/windows_package.sh" "$build" "$libraries" "$package"
}

check_tests_under_wine() {
    WINEPATH=$package/bin check_tests
}

check_exports_and_imports() {
    local windows='^(advapi32|bcrypt|crypt32|kernel32|msvcrt|mswsock|user32|ws2_32)\.dll$'
    cat "$package"/include/ambit/c/*.h | tr '\n' ' ' |
        grep -oP 'AMBIT_API [^;(#]*\Kambit_\w+(?=\()' | sort >declared.log
    sed -n 's/^    //p' "$package/lib/ambit.def" | sort >exported.log
    said '^ambit_api_version$' exported.log
    quietly diff declared.log exported.log
    x86_64-w64-mingw32-objdump -p "$package/bin/ambit.dll" | sed -n 's/.*DLL Name: //p' >imports.log
    said KERNEL32 imports.log
    ! grep -Eiv "$windows" imports.log || fail "ambit.dll imports the above, which Windows lacks"
}

# The authority goes into the registry of our own wine prefix, as an administrator would add it.
check_certificate_store() {
    local key size
    serve_tls
    openssl x509 -in 日本.pem -outform DER -out authority.der
    key='HKCU\Software\Microsoft\SystemCertificates\Root\Certificates'
    size=$(stat -c %s authority.der)
    # A blob is a property's number (32 for the certificate), a 1, its size and its bytes.
    quietly wine reg add "$key\\$(sha1sum authority.der | cut -c -40 | tr a-f A-F)" /v Blob \
        /t REG_BINARY /d "$(printf '2000000001000000%02x%02x0000' $((size % 256)) $((size / 256))
        od -An -v -tx1 authority.der | tr -d ' \n')"
    quietly "${emulator[@]}" visit.exe "$url"
    refused "hostname mismatch" "${emulator[@]}" visit.exe "${url/127.0.0.1/localhost}"
    quietly wine reg delete "$key" /f
    refused "is not trusted" "${emulator[@]}" visit.exe "$url"
    stop_serving
}

check_unloading() {
    compile tests/ports/unload.c
    serve_tls
    quietly timeout 60 wine unload.exe "$url"
    stop_serving
}

run_checks libraries build exports_and_imports tests_under_wine acceptance journal tls \
    certificate_store unloading
