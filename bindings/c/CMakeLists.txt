add_library(ambit_c SHARED
    call.cpp history.cpp interest.cpp interest_rules.cpp quadtree.cpp token.cpp walls.cpp
    client/client.cpp client/events.cpp client/session.cpp
    journal/follower.cpp journal/journal.cpp journal/shot.cpp)
add_library(ambit::c ALIAS ambit_c)
ambit_configure(ambit_c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h)
target_sources(ambit_c PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_link_libraries(ambit_c PRIVATE
    ambit::client_net ambit::journal ambit::proto ambit::text ambit::tokens)

# Its ABI never breaks, so its name carries no version. Engines also look for exactly this name.
set_target_properties(ambit_c PROPERTIES
    EXPORT_NAME c OUTPUT_NAME ambit DEFINE_SYMBOL AMBIT_BUILDING_LIBRARY
    CXX_VISIBILITY_PRESET hidden INTERFACE_COMPILE_FEATURES c_std_99
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The static libraries within it have visible symbols, so the linker has to hide those.
if(WIN32)
    set_target_properties(ambit_c PROPERTIES PREFIX "")
elseif(APPLE)
    target_link_options(ambit_c PRIVATE LINKER:-exported_symbol,_ambit_*)
else()
    target_link_options(ambit_c PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--as-needed)
    set_target_properties(ambit_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(AMBIT_INSTALL)
    # The file finds the rest from its own place, so the installation can be moved.
    file(RELATIVE_PATH headers_from_libraries
        ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(ambit.pc.in ambit.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ambit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
