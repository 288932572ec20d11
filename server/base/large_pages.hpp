#pragma once

#include <cstddef>

namespace ambit::spatial {

/// Asks the system to back the memory with large pages, where it has them. A large index touches
/// its sets at random, and with small pages finding the page costs more than reading it.
void prefer_large_pages(void* start, std::size_t bytes);

}  // namespace ambit::spatial
