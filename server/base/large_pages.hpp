#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ambit::inline base {

/// Asks the system to back the memory with large pages, where it has them. A large index touches
/// its sets at random, and with small pages finding the page costs more than reading it.
inline void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page_bytes = 2 << 20;
    if (std::align(page_bytes, page_bytes, start, bytes) != nullptr) {
        // It is only advice, so a refusal changes nothing.
        madvise(start, bytes / page_bytes * page_bytes, MADV_HUGEPAGE);
    }
#endif
}

}  // namespace ambit::inline base
