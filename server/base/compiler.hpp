#pragma once

// Everything in the sources that differs between compilers. cmake/compiler.cmake has the flags.

#if defined(_MSC_VER) && !defined(__clang__)

#include <intrin.h>

#define AMBIT_NOINLINE __declspec(noinline)
#if defined(_M_ARM64) || defined(_M_ARM64EC)
#define AMBIT_PREFETCH(address) __prefetch(address)
#else
#define AMBIT_PREFETCH(address) _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0)
#endif

#else

#define AMBIT_NOINLINE [[gnu::noinline]]
// GCC takes a function that only prefetches to have no effect, and drops the calls to it. The empty
// assembly counts as an effect.
#define AMBIT_PREFETCH(address)      \
    do {                             \
        __builtin_prefetch(address); \
        asm volatile("");            \
    } while (false)

#endif
