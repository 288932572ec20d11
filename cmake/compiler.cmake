# Every flag that depends on the compiler. server/base/compiler.hpp does the same for the sources.
# The forms for MSVC follow its manual, and have not been run.

if(MSVC)
    # Since Visual Studio 2022, /fp:precise does not fuse a multiply and an add.
    set(ambit_exact_floats /fp:precise)
    set(ambit_flags /permissive- /utf-8 /EHsc /bigobj /Zc:preprocessor /W4)
    set(ambit_warnings_as_errors /WX)
    set(ambit_no_warnings /W0)
    set(ambit_light_optimisation /O1)
    set(ambit_library_flags "")
    set(ambit_library_checks "")
    set(ambit_sanitizer_flags /fsanitize=${AMBIT_SANITIZE})
    set(ambit_sanitizer_link_flags "")
    set(ambit_fuzzer_link_flags /fsanitize=fuzzer)
else()
    set(ambit_exact_floats -ffp-contract=off)
    set(ambit_flags -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wno-sign-conversion -Wno-missing-field-initializers)
    set(ambit_warnings_as_errors -Werror)
    set(ambit_no_warnings -w)
    set(ambit_light_optimisation -O1)
    set(ambit_library_flags -fno-semantic-interposition)
    set(ambit_library_checks _GLIBCXX_ASSERTIONS)
    set(ambit_sanitizer_flags
        -fsanitize=${AMBIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    set(ambit_sanitizer_link_flags -fsanitize=${AMBIT_SANITIZE})
    set(ambit_fuzzer_link_flags -fsanitize=fuzzer)
endif()

if(WIN32)
    # Windows 10 or later, with none of the macros that break C++, and Boost's messages in UTF-8.
    list(APPEND ambit_flags -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOMINMAX
        -DBOOST_SYSTEM_USE_UTF8)
endif()

if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A unity build has more sections than the ordinary object format holds. And g++ spills AVX
    # registers with aligned moves, to a stack that Windows aligns to only 16 bytes.
    list(APPEND ambit_flags -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
endif()

# On ARM, g++ 12 vectorises a loop in date.h and then warns of the steps that can never run.
set(ambit_date_flags "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    set(ambit_date_flags -Wno-stringop-overflow)
endif()

# In a unity build g++ takes every source for a header, and so warns of each private class.
if(AMBIT_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND ambit_flags -Wno-subobject-linkage)
endif()

# Only a release build is optimised enough for a lighter level to save time.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    set(ambit_light_optimisation "")
endif()

# ambit_optimise_lightly(files...) is for large templates on no hot path, which take twice as long
# to compile when they are fully optimised.
function(ambit_optimise_lightly)
    if(ambit_light_optimisation)
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${ambit_light_optimisation})
    endif()
endfunction()
