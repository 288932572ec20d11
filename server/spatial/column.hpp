#pragma once

#include "server/base/assert.hpp"
#include "server/base/large_pages.hpp"

#include <algorithm>
#include <new>
#include <span>
#include <utility>

namespace ambit::spatial {

/// Kernels may read and write this many elements past the end of a column.
inline constexpr std::size_t column_padding = 32;

/// An array of plain values that a vector kernel may run past the end of. Unlike std::vector, it
/// does not clear the elements that it grows by, and never touches memory that it does not use.
template <class Element>
class Column {
public:
    Column() = default;
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column() { ::operator delete(data_, alignment); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] Element* data() { return data_; }
    [[nodiscard]] const Element* data() const { return data_; }
    [[nodiscard]] std::span<const Element> all() const { return {data_, size_}; }

    Element& operator[](std::size_t at) {
        AMBIT_ASSERT(at < size_);
        return data_[at];
    }
    const Element& operator[](std::size_t at) const {
        AMBIT_ASSERT(at < size_);
        return data_[at];
    }

    void resize(std::size_t size) {
        if (size > capacity_) [[unlikely]] {
            reserve(2 * size);
        }
        size_ = size;
    }

    /// Grows by `count` elements, and returns the first of them.
    Element* extend(std::size_t count) {
        resize(size_ + count);
        return data_ + size_ - count;
    }

    void append(std::span<const Element> more) { std::ranges::copy(more, extend(more.size())); }

    void reserve(std::size_t capacity) {
        if (capacity <= capacity_) {
            return;
        }
        // It starts with more room than most cohorts need, so that the largest one so far does not
        // allocate long after the rest have stopped.
        capacity = std::max({capacity, std::size_t{256}, 16384 / sizeof(Element)});
        const std::size_t bytes = (capacity + column_padding) * sizeof(Element);
        auto* const grown = static_cast<Element*>(::operator new(bytes, alignment));
        prefer_large_pages(grown, bytes);
        std::copy_n(data_, size_, grown);
        ::operator delete(std::exchange(data_, grown), alignment);
        capacity_ = capacity;
    }

    /// Empties it, and frees its memory.
    void release() {
        ::operator delete(std::exchange(data_, nullptr), alignment);
        size_ = capacity_ = 0;
    }

private:
    static constexpr std::align_val_t alignment{64};

    Element* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace ambit::spatial
