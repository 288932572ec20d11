# Protobuf's own targets come with Ambit's.
add_library(island-messages STATIC ${CMAKE_CURRENT_BINARY_DIR}/island.pb.cc)
add_custom_command(OUTPUT island.pb.cc island.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out . island.proto
    DEPENDS island.proto VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/island.pb.cc PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(island-messages PUBLIC .)
target_include_directories(island-messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(island-messages PUBLIC protobuf::libprotobuf-lite)

if(TARGET ambit::sim)
    add_library(island-adventurer STATIC bots/adventurer.cpp bots/habits.cpp bots/senses.cpp
        bots/walker.cpp)
    target_link_libraries(island-adventurer PUBLIC island-messages ambit::sim)

    add_executable(island-bots bots/main.cpp)
    target_link_libraries(island-bots PRIVATE island-adventurer)
endif()

if(TARGET ambit::server)
    # The game is a library, so that the server and the tests run the same code.
    add_library(island-game STATIC server/boats.cpp server/chests.cpp server/doors.cpp
        server/heroes.cpp server/inventory.cpp server/island.cpp server/monsters.cpp
        server/parties.cpp server/places.cpp server/things.cpp server/saves/characters.cpp
        server/saves/file_saves.cpp)
    target_compile_definitions(island-game PRIVATE
        ISLAND_MAP="${CMAKE_CURRENT_SOURCE_DIR}/maps/island.tmx")
    target_link_libraries(island-game PUBLIC island-messages ambit::server)

    add_executable(island-server server/main.cpp)
    target_link_libraries(island-server PRIVATE island-game)

    find_package(GTest CONFIG QUIET)
    if(GTest_FOUND)
        add_executable(island-tests tests/boats_test.cpp tests/chat_test.cpp
            tests/dungeons_test.cpp tests/inventory_test.cpp tests/monsters_test.cpp
            tests/operating_test.cpp tests/saves_test.cpp tests/walking_test.cpp)
        target_link_libraries(island-tests PRIVATE island-game GTest::gtest_main)
        include(GoogleTest)
        gtest_discover_tests(island-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS island)
    endif()
endif()
