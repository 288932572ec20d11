# How every target of the project is declared.

include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/compiler.cmake)

if(PROJECT_IS_TOP_LEVEL)
    find_program(AMBIT_CCACHE ccache)
    if(AMBIT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        set(CMAKE_CXX_COMPILER_LAUNCHER
            ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${AMBIT_CCACHE})
    endif()
endif()

function(ambit_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    # Private headers are included by their path from the root.
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
    # Without fused multiply-add, every CPU computes the same sets and the same movement.
    target_compile_options(${target} PRIVATE ${ambit_exact_floats} ${ambit_flags})
    if(AMBIT_WARNINGS_AS_ERRORS)
        target_compile_options(${target} PRIVATE ${ambit_warnings_as_errors})
    endif()
    if(AMBIT_ASSERTS)
        target_compile_definitions(${target} PRIVATE AMBIT_ASSERTS ${ambit_library_checks})
    endif()
    if(AMBIT_SANITIZE)
        target_compile_options(${target} PRIVATE ${ambit_sanitizer_flags})
        target_link_options(${target} PRIVATE ${ambit_sanitizer_link_flags})
    endif()
    # Most of a file's compile time goes on the headers that its neighbours include too.
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${AMBIT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# ambit_library(name [HOT] SOURCES ... [PUBLIC ...] [PRIVATE ...]) declares ambit::name. Its public
# headers, if it has any, are those under the folder's include/. HOT marks a library in which the
# tests spend their time: the test builds optimise only those, since the rest would take longer to
# optimise than it saves.
function(ambit_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "SOURCES;PUBLIC;PRIVATE")
    set(target ambit_${name})
    add_library(${target} STATIC ${arg_SOURCES})
    add_library(ambit::${name} ALIAS ${target})
    ambit_configure(${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE ${ambit_library_flags})
    if(arg_HOT)
        target_compile_options(${target} PRIVATE ${AMBIT_HOT_OPTIONS})
    endif()
    # These are headers alone, so a project that links the installed library need not have them.
    list(TRANSFORM arg_PRIVATE REPLACE "^(Boost::headers|nlohmann_json::.+|date::date)$"
        "$<BUILD_INTERFACE:\\1>")
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
        target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
    endif()
endfunction()

# ambit_program(name SOURCES ... LIBRARIES ...) declares a program in the build's bin/.
function(ambit_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    ambit_configure(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

# ambit_generated_sources(target files...) adds the outputs of a custom command to a target. With a
# target of their own they are made at once, and not only after all that `target` links is built.
function(ambit_generated_sources target)
    add_custom_target(${target}_generated DEPENDS ${ARGN})
    add_dependencies(${target} ${target}_generated)
    target_sources(${target} PRIVATE ${ARGN})
endfunction()

# ambit_protobuf(target proto/x.proto) compiles a schema into a target; include "proto/x.pb.h",
# and link protobuf::libprotobuf-lite.
function(ambit_protobuf target schema)
    string(REGEX REPLACE "\\.proto$" ".pb" stem ${PROJECT_BINARY_DIR}/generated/${schema})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    add_custom_command(OUTPUT ${stem}.cc ${stem}.h
        COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}
            --cpp_out ${PROJECT_BINARY_DIR}/generated ${PROJECT_SOURCE_DIR}/${schema}
        DEPENDS ${PROJECT_SOURCE_DIR}/${schema} VERBATIM)
    set_source_files_properties(${stem}.cc PROPERTIES COMPILE_OPTIONS ${ambit_no_warnings})
    ambit_generated_sources(${target} ${stem}.cc ${stem}.h)
endfunction()

# ambit_compile_apart(target regex) compiles the sources that match as a second unit.
function(ambit_compile_apart target regex)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP main)
    list(FILTER sources INCLUDE REGEX "${regex}")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP apart)
endfunction()
