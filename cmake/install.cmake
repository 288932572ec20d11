include(CMakePackageConfigHelpers)

# ambit_install(libraries...) installs them as a CMake package, with the programs, data and docs.
function(ambit_install)
    set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ambit)
    set(data_dir ${CMAKE_INSTALL_DATADIR}/ambit)

    # Each is exported apart, so that it can be loaded without what the others depend on.
    foreach(library IN LISTS ARGN)
        install(TARGETS ambit_${library} EXPORT ambit-${library}-targets
            FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(EXPORT ambit-${library}-targets NAMESPACE ambit:: DESTINATION ${package_dir})
    endforeach()
    write_basic_package_version_file(${PROJECT_BINARY_DIR}/ambit-config-version.cmake
        COMPATIBILITY SameMajorVersion)
    install(FILES cmake/ambit-config.cmake cmake/components.cmake
        ${PROJECT_BINARY_DIR}/ambit-config-version.cmake DESTINATION ${package_dir})

    file(GLOB front_pages CONFIGURE_DEPENDS *.md)
    install(FILES LICENSE ${front_pages} DESTINATION ${CMAKE_INSTALL_DOCDIR})
    install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

    foreach(program ambit-server ambit-sim ambit-inspect)
        if(TARGET ${program})
            install(TARGETS ${program})
        endif()
    endforeach()
    # It is built with the tests, since it needs the indexes that it compares.
    if(TARGET ambit-bench)
        install(TARGETS ambit-bench OPTIONAL)
    endif()
    if(TARGET ambit-server OR TARGET ambit-sim)
        install(DIRECTORY config DESTINATION ${data_dir})
    endif()
    if(TARGET ambit_proto)
        install(FILES proto/messages.proto DESTINATION ${data_dir}/proto)
    endif()
    if(TARGET ambit_journal)
        install(FILES proto/recording.proto DESTINATION ${data_dir}/proto)
    endif()
endfunction()
