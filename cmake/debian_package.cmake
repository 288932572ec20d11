# `cpack` in the build folder makes a .deb of everything that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Ambit authors")
set(CPACK_PACKAGE_DESCRIPTION
    "The programs, with the static libraries and headers for building a game on them.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

if(components STREQUAL "spatial")
    set(CPACK_PACKAGE_NAME ambit-spatial)
    set(CPACK_PACKAGE_DESCRIPTION "The interest library alone, static, with its headers.")
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libhwy-dev)
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS ambit)
else()
    # It depends on what the programs load. A host that only runs them can do without the
    # recommended packages, which are for linking the libraries.
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
        libcli11-dev libcsv-dev libfmt-dev libhwy-dev libicu-dev libnats-dev libprotobuf-dev
        libpugixml-dev libsimdjson-dev libsodium-dev libspdlog-dev libssl-dev libtomlplusplus-dev
        liburiparser-dev libzstd-dev pkg-config prometheus-cpp-dev zlib1g-dev)
endif()

include(CPack)
