#pragma once

#include "server/base/assert.hpp"
#include "server/base/large_pages.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

namespace ambit::inline base {

/// Hands out runs of 2^order elements and takes them back for reuse, so that things which grow and
/// shrink at steady load never reach the allocator. Safe on any thread.
template <class Element>
class BlockPool {
public:
    Element* take(unsigned order) {
        // A free block holds the link to the next.
        AMBIT_ASSERT(order < free_.size() && (sizeof(Element) << order) >= sizeof(void*));
        const std::scoped_lock lock(mutex_);
        if (Element* block = free_[order]) {
            std::memcpy(static_cast<void*>(&free_[order]), block, sizeof(void*));
            return block;
        }
        const std::size_t count = std::size_t{1} << order;
        if (left_ < count) {
            // Doubling leaves room for load to wander; pages that are never used cost nothing.
            left_ = std::max(count, total_);
            total_ += left_;
            slabs_.push_back(std::make_unique_for_overwrite<Element[]>(left_));
            unused_ = slabs_.back().get();
            prefer_large_pages(unused_, left_ * sizeof(Element));
        }
        left_ -= count;
        unused_ += count;
        return unused_ - count;
    }

    void give_back(Element* block, unsigned order) {
        AMBIT_ASSERT(block != nullptr);
        const std::scoped_lock lock(mutex_);
        std::memcpy(static_cast<void*>(block), static_cast<void*>(&free_[order]), sizeof(void*));
        free_[order] = block;
    }

private:
    std::mutex mutex_;
    std::array<Element*, 32> free_{};
    std::vector<std::unique_ptr<Element[]>> slabs_;
    Element* unused_ = nullptr;
    std::size_t left_ = 0;
    std::size_t total_ = 0;
};

}  // namespace ambit::inline base
