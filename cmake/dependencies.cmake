# What everything but ambit::spatial depends on. This file is installed too, since a project that
# links the static libraries must find what they link.

# These two add to `missing` the name of what they do not find.
macro(ambit_find package)
    find_package(${package} ${ARGN} QUIET)
    if(NOT ${package}_FOUND)
        list(APPEND missing ${package})
    endif()
endmacro()

macro(ambit_find_module name module)
    if(PkgConfig_FOUND)
        pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
    endif()
    if(NOT TARGET PkgConfig::${name})
        list(APPEND missing ${module})
    endif()
endmacro()

# Finds what the libraries link, and names in `result` whatever is missing.
function(ambit_find_link_dependencies result)
    set(missing "")
    # Protobuf 22 and later need their own config file; 3.21 has none.
    find_package(Protobuf CONFIG QUIET)
    if(NOT Protobuf_FOUND)
        ambit_find(Protobuf MODULE)
    endif()
    ambit_find(Threads)
    ambit_find(ZLIB)
    foreach(package fmt spdlog tomlplusplus CLI11 pugixml)
        ambit_find(${package} CONFIG)
    endforeach()
    ambit_find(PkgConfig)
    ambit_find_module(sodium libsodium)
    ambit_find_module(zstd libzstd)
    ambit_find_module(prometheus prometheus-cpp-core)
    list(JOIN missing ", " missing)
    set(${result} "${missing}" PARENT_SCOPE)
endfunction()

# The same, with what only compiling Ambit needs.
function(ambit_find_build_dependencies result)
    ambit_find_link_dependencies(missing)
    ambit_find(Boost 1.74 CONFIG)
    ambit_find(nlohmann_json CONFIG)
    if(NOT TARGET protobuf::protoc)
        list(APPEND missing protoc)
    endif()
    list(JOIN missing ", " missing)
    set(${result} "${missing}" PARENT_SCOPE)
endfunction()
