#pragma once

#include <cstdio>
#include <cstdlib>

/// States one of our own invariants. Bad input from a caller, a file or a peer is never asserted:
/// it gets an error in every build.
///
/// With the CMake option AMBIT_ASSERTS, a false condition aborts. Without it, the condition must
/// still compile, but is not evaluated.
#ifdef AMBIT_ASSERTS
#define AMBIT_ASSERT(condition) \
    ((condition) ? void() : ::ambit::base::fail_assert(#condition, __FILE__, __LINE__))
#else
#define AMBIT_ASSERT(condition) static_cast<void>(false && (condition))
#endif

namespace ambit::inline base {

[[noreturn]] inline void fail_assert(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition);
    std::abort();
}

}  // namespace ambit::inline base
