#pragma once

#include "server/base/assert.hpp"
#include "server/base/prefetch.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace ambit::inline base {

/// A queue in one block of memory that grows to its largest load and then stays.
template <class Element>
class Ring {
public:
    void push(Element element) {
        if (size() == capacity_) {
            grow();
        }
        cells_[wrapped(back_++)] = std::move(element);
    }

    Element pop() {
        AMBIT_ASSERT(!empty());
        return std::move(cells_[wrapped(front_++)]);
    }

    [[nodiscard]] const Element& operator[](std::size_t index) const {
        AMBIT_ASSERT(index < size());
        return cells_[wrapped(front_ + index)];
    }
    [[nodiscard]] Element& operator[](std::size_t index) {
        AMBIT_ASSERT(index < size());
        return cells_[wrapped(front_ + index)];
    }
    [[nodiscard]] const Element& front() const { return (*this)[0]; }
    [[nodiscard]] std::size_t size() const { return back_ - front_; }
    [[nodiscard]] bool empty() const { return back_ == front_; }

    void prefetch_front(std::size_t count) const { prefetch_from(front_, count); }
    void prefetch_back(std::size_t count) const { prefetch_from(back_, count); }

private:
    [[nodiscard]] std::size_t wrapped(std::size_t position) const {
        return position & (capacity_ - 1);
    }

    void grow() {
        if (capacity_ != 0) {
            std::rotate(cells_.begin(), cells_.begin() + wrapped(front_), cells_.end());
        }
        back_ -= std::exchange(front_, 0);
        capacity_ = std::max(2 * capacity_, 8U);
        cells_.resize(capacity_);
    }

    void prefetch_from(std::size_t position, std::size_t count) const {
        if (capacity_ != 0) {
            prefetch(&cells_[wrapped(position)], std::min(count, capacity_ - wrapped(position)));
        }
    }

    std::vector<Element> cells_;
    /// A power of two, so the positions may wrap.
    std::uint32_t capacity_ = 0;
    std::uint32_t front_ = 0;
    std::uint32_t back_ = 0;
};

}  // namespace ambit::inline base
