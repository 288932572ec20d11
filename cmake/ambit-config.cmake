# find_package(ambit) gives every ambit:: target that was installed, and needs all that they link.
# With COMPONENTS it needs only what those link, and gives any others whose packages are there too.
# find_package(ambit COMPONENTS spatial) looks for nothing but Highway, and COMPONENTS c for
# nothing at all.

if(CMAKE_VERSION VERSION_LESS 3.25)
    set(ambit_FOUND FALSE)
    set(ambit_NOT_FOUND_MESSAGE "Ambit needs CMake 3.25 or later.")
    return()
endif()

# The project's own policies may be older than what this file relies on.
cmake_policy(VERSION 3.25)

# Loads each installed component whose packages are found, and sets `problem` if one that is needed
# is not among them.
function(_ambit_load problem)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/components.cmake)
    # The shared library has the others inside it.
    set(ambit_c_LIBRARIES c)
    set(ambit_c_LINKS "")
    if("${ambit_FIND_COMPONENTS}" MATCHES "^(spatial|c)$")
        set(ambit_components ${ambit_FIND_COMPONENTS})
    endif()
    set(installed "")
    set(packages "")
    foreach(component IN LISTS ambit_components)
        if(EXISTS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ambit-${component}-targets.cmake)
            list(APPEND installed ${component})
            list(APPEND packages ${ambit_${component}_LINKS})
        endif()
    endforeach()
    ambit_find_packages(missing ${packages})

    foreach(component IN LISTS installed)
        ambit_lack(${component} "${missing}" lack_${component})
        foreach(library IN LISTS ambit_${component}_LIBRARIES)
            if(NOT lack_${component} AND NOT TARGET ambit::${library})
                include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ambit-${library}-targets.cmake)
            endif()
        endforeach()
    endforeach()

    set(${problem} "" PARENT_SCOPE)
    if(missing AND NOT ambit_FIND_COMPONENTS)
        list(JOIN missing ", " missing)
        set(${problem} "Ambit cannot be linked: install ${missing}, or ask for fewer COMPONENTS."
            PARENT_SCOPE)
    endif()
    foreach(component IN LISTS ambit_FIND_COMPONENTS)
        if(TARGET ambit::${component})
            set(ambit_${component}_FOUND TRUE PARENT_SCOPE)
        elseif(ambit_FIND_REQUIRED_${component} AND lack_${component})
            set(${problem} "There is no ambit::${component}: install ${lack_${component}}."
                PARENT_SCOPE)
        elseif(ambit_FIND_REQUIRED_${component})
            set(${problem} "There is no ambit::${component} in this installation." PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

_ambit_load(ambit_NOT_FOUND_MESSAGE)
if(ambit_NOT_FOUND_MESSAGE)
    set(ambit_FOUND FALSE)
endif()
