# Finds what the wanted components depend on. Sets `components` to those that will be built, and
# `libraries` to their libraries.

include(${CMAKE_CURRENT_LIST_DIR}/components.cmake)

set(wanted ${AMBIT_COMPONENTS})
if(AMBIT_SPATIAL_ONLY)
    set(wanted spatial)
elseif(NOT wanted)
    set(wanted ${ambit_components})
endif()

set(packages "")
foreach(component IN LISTS wanted)
    if(NOT component IN_LIST ambit_components)
        list(JOIN ambit_components ", " choices)
        message(FATAL_ERROR "AMBIT_COMPONENTS has no \"${component}\". Choose from ${choices}.")
    endif()
    list(APPEND packages ${ambit_${component}_LINKS} ${ambit_${component}_COMPILES_WITH})
endforeach()
ambit_find_packages(missing ${packages})

# Another project that names no components gets those that can be built.
list(JOIN missing ", " missing_text)
if(missing AND (PROJECT_IS_TOP_LEVEL OR AMBIT_COMPONENTS OR "hwy" IN_LIST missing))
    message(FATAL_ERROR "Ambit needs ${missing_text}. `./dev build` installs them on Debian. To "
        "build only a part, name it, as in -DAMBIT_COMPONENTS=\"spatial;client\".")
endif()

set(libraries "")
foreach(component IN LISTS wanted)
    ambit_lack(${component} "${missing}" lack)
    if(NOT lack)
        list(APPEND libraries ${ambit_${component}_LIBRARIES})
    endif()
endforeach()
list(REMOVE_DUPLICATES libraries)

set(components "")
foreach(component IN LISTS ambit_components)
    if(component IN_LIST libraries)
        list(APPEND components ${component})
    endif()
endforeach()
if(missing)
    list(JOIN components ", ambit::" built)
    message(STATUS "Ambit: building ambit::${built} alone, since the rest needs ${missing_text}")
endif()
