# find_package(ambit) gives every ambit:: target that was installed.
# find_package(ambit COMPONENTS spatial) gives that one, and looks for nothing but Highway.

if(CMAKE_VERSION VERSION_LESS 3.25)
    set(ambit_FOUND FALSE)
    set(ambit_NOT_FOUND_MESSAGE "Ambit needs CMake 3.25 or later.")
    return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(hwy CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/ambit-spatial-targets.cmake)

set(_ambit_lack "this installation has no such target.")
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/ambit-targets.cmake
        AND NOT "${ambit_FIND_COMPONENTS}" STREQUAL "spatial")
    include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
    ambit_find_link_dependencies(_ambit_missing)
    if(NOT _ambit_missing)
        include(${CMAKE_CURRENT_LIST_DIR}/ambit-targets.cmake)
    else()
        set(_ambit_lack "install ${_ambit_missing}, or ask only for COMPONENTS spatial.")
        if(NOT ambit_FIND_COMPONENTS)
            set(ambit_FOUND FALSE)
            set(ambit_NOT_FOUND_MESSAGE "Ambit cannot be linked: ${_ambit_lack}")
        endif()
    endif()
endif()

foreach(_ambit_component IN LISTS ambit_FIND_COMPONENTS)
    if(TARGET ambit::${_ambit_component})
        set(ambit_${_ambit_component}_FOUND TRUE)
    elseif(ambit_FIND_REQUIRED_${_ambit_component})
        set(ambit_FOUND FALSE)
        set(ambit_NOT_FOUND_MESSAGE "There is no ambit::${_ambit_component}: ${_ambit_lack}")
    endif()
endforeach()
unset(_ambit_lack)
unset(_ambit_missing)
