# What each component is made of, and how to find what it depends on. This file is installed too,
# since a project that links the static libraries must find what they link.

# ambit_component(name [USES components...] LIBRARIES ... [LINKS ...] [COMPILES_WITH ...])
# ambit::name is the component's public target. A library comes after those that it links.
# COMPILES_WITH names the packages that a project does not need in order to link the result.
macro(ambit_component name)
    cmake_parse_arguments(ambit_${name} "" "" "USES;LIBRARIES;LINKS;COMPILES_WITH" ${ARGN})
    foreach(_ambit_part LIBRARIES LINKS COMPILES_WITH)
        set(_ambit_all "")
        foreach(_ambit_used IN LISTS ambit_${name}_USES)
            list(APPEND _ambit_all ${ambit_${_ambit_used}_${_ambit_part}})
        endforeach()
        list(PREPEND ambit_${name}_${_ambit_part} ${_ambit_all})
        list(REMOVE_DUPLICATES ambit_${name}_${_ambit_part})
    endforeach()
    list(APPEND ambit_components ${name})
endmacro()

set(ambit_components "")
ambit_component(spatial LIBRARIES spatial LINKS hwy)
ambit_component(journal USES spatial LIBRARIES text journal
    LINKS Protobuf Threads ICU fmt spdlog simdjson libzstd COMPILES_WITH protoc date)
ambit_component(client USES spatial LIBRARIES rules arena_rules proto client
    LINKS Protobuf libsodium COMPILES_WITH protoc)
ambit_component(client_net USES client LIBRARIES url web client_net
    LINKS Threads liburiparser OpenSSL COMPILES_WITH Boost nlohmann_json)
ambit_component(c USES journal client_net LIBRARIES tokens c)
ambit_component(sim USES client_net LIBRARIES text tokens link sim
    LINKS ICU fmt CLI11 tomlplusplus COMPILES_WITH date)
ambit_component(server USES journal client
    LIBRARIES reference url web tokens settings maps world replication inspector cluster core link
        local server
    LINKS liburiparser OpenSSL CLI11 tomlplusplus pugixml ZLIB libcsv prometheus-cpp-core libnats
    COMPILES_WITH Boost nlohmann_json)

# Looks for one package, which defines its targets, and sets `found`.
function(ambit_find_package name found)
    if(name STREQUAL "Protobuf" OR name STREQUAL "protoc")
        # Protobuf 22 and later need their own config file; 3.21 has none.
        find_package(Protobuf CONFIG QUIET)
        if(NOT Protobuf_FOUND)
            find_package(Protobuf MODULE QUIET)
        endif()
        set(${name}_FOUND ${Protobuf_FOUND})
        if(name STREQUAL "protoc" AND NOT TARGET protobuf::protoc)
            set(protoc_FOUND FALSE)
        endif()
    elseif(name MATCHES "^(libnats|libsodium|libzstd|liburiparser|prometheus-cpp-core)$")
        find_package(PkgConfig QUIET)
        if(PkgConfig_FOUND)
            string(REGEX REPLACE "^lib|-cpp-core$" "" short_name ${name})
            pkg_check_modules(${short_name} QUIET IMPORTED_TARGET ${name})
            set(${name}_FOUND ${${short_name}_FOUND})
        endif()
    elseif(name STREQUAL "libcsv")
        find_path(AMBIT_CSV_INCLUDE csv.h)
        find_library(AMBIT_CSV_LIBRARY csv)
        if(AMBIT_CSV_INCLUDE AND AMBIT_CSV_LIBRARY AND NOT TARGET libcsv::libcsv)
            add_library(libcsv::libcsv UNKNOWN IMPORTED)
            set_target_properties(libcsv::libcsv PROPERTIES IMPORTED_LOCATION ${AMBIT_CSV_LIBRARY}
                INTERFACE_INCLUDE_DIRECTORIES ${AMBIT_CSV_INCLUDE})
        endif()
        if(TARGET libcsv::libcsv)
            set(libcsv_FOUND TRUE)
        endif()
    elseif(name STREQUAL "ICU")
        find_package(ICU QUIET COMPONENTS uc i18n data)
        # Only the programs call ICU's libraries, and they are not built for Windows.
        if(WIN32 AND ICU_INCLUDE_DIR AND NOT ICU_FOUND)
            set(ICU_FOUND TRUE)
            foreach(part uc i18n data)
                if(NOT TARGET ICU::${part})
                    add_library(ICU::${part} INTERFACE IMPORTED)
                    target_include_directories(ICU::${part} INTERFACE ${ICU_INCLUDE_DIR})
                endif()
            endforeach()
        endif()
    elseif(name STREQUAL "Boost")
        find_package(Boost 1.74 CONFIG QUIET)
    elseif(name MATCHES "^(Threads|ZLIB|OpenSSL)$")
        find_package(${name} QUIET)
    else()
        find_package(${name} CONFIG QUIET)
    endif()
    set(${found} ${${name}_FOUND} PARENT_SCOPE)
endfunction()

# ambit_find_packages(missing packages...) lists in `missing` those that it does not find.
function(ambit_find_packages missing)
    set(packages ${ARGN})
    list(REMOVE_DUPLICATES packages)
    set(lacking "")
    foreach(package IN LISTS packages)
        ambit_find_package(${package} is_found)
        if(NOT is_found)
            list(APPEND lacking ${package})
        endif()
    endforeach()
    set(${missing} ${lacking} PARENT_SCOPE)
endfunction()

# ambit_lack(component missing result) names the missing packages that the component needs.
function(ambit_lack component missing result)
    set(lacking "")
    foreach(package IN LISTS ambit_${component}_LINKS ambit_${component}_COMPILES_WITH)
        if(package IN_LIST missing)
            list(APPEND lacking ${package})
        endif()
    endforeach()
    list(JOIN lacking ", " lacking)
    set(${result} "${lacking}" PARENT_SCOPE)
endfunction()
