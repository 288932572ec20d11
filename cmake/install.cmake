include(CMakePackageConfigHelpers)

# ambit_install(libraries...) installs them as a CMake package, with the programs, data and docs.
function(ambit_install)
    set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ambit)
    set(data_dir ${CMAKE_INSTALL_DATADIR}/ambit)

    # ambit::spatial is exported apart, so that it can be loaded without what the rest depends on.
    install(TARGETS ambit_spatial EXPORT ambit-spatial-targets
        FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ambit-spatial-targets NAMESPACE ambit:: DESTINATION ${package_dir})
    write_basic_package_version_file(${PROJECT_BINARY_DIR}/ambit-config-version.cmake
        COMPATIBILITY SameMajorVersion)
    install(FILES cmake/ambit-config.cmake ${PROJECT_BINARY_DIR}/ambit-config-version.cmake
        DESTINATION ${package_dir})

    file(GLOB front_pages CONFIGURE_DEPENDS *.md)
    install(FILES LICENSE ${front_pages} DESTINATION ${CMAKE_INSTALL_DOCDIR})
    install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)
    if(AMBIT_SPATIAL_ONLY)
        return()
    endif()

    set(libraries ${ARGN})
    list(REMOVE_ITEM libraries ambit_spatial ambit_arena)
    install(TARGETS ${libraries} EXPORT ambit-targets
        FILE_SET HEADERS FILE_SET arena INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ambit-targets NAMESPACE ambit:: DESTINATION ${package_dir})
    install(FILES cmake/dependencies.cmake DESTINATION ${package_dir})

    install(TARGETS ambit-server ambit-sim ambit-inspect)
    # It is built with the tests, since it needs the indexes that it compares.
    if(TARGET ambit-bench)
        install(TARGETS ambit-bench)
    endif()
    install(DIRECTORY config DESTINATION ${data_dir})
    install(FILES proto/messages.proto proto/recording.proto DESTINATION ${data_dir}/proto)
endfunction()
