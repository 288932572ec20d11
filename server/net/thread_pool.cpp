#include "server/net/thread_pool.hpp"

#include <string>
#include <system_error>
#include <utility>

namespace ambit::net {

ThreadPool::ThreadPool(std::size_t count) : count_(count) {
    try {
        while (threads_.size() + 1 < count) {
            threads_.emplace_back([this] { work(); });
        }
    } catch (const std::system_error& error) {
        // Those that did start are joined as the exception leaves.
        stop();
        throw std::runtime_error("cannot start " + std::to_string(count) + " threads (" +
                                 error.what() + "); lower server.threads");
    }
}

ThreadPool::~ThreadPool() {
    stop();
}

void ThreadPool::stop() {
    stopping_ = true;
    ++round_;
    round_.notify_all();
}

void ThreadPool::work() {
    for (std::uint32_t seen = 0;; take_parts()) {
        round_.wait(seen);
        seen = round_;
        if (stopping_) {
            return;
        }
    }
}

void ThreadPool::run(const std::function<void(std::size_t)>& task) {
    task_ = &task;
    unfinished_ = static_cast<std::uint32_t>(count_);
    unclaimed_ = static_cast<std::ptrdiff_t>(count_);
    ++round_;
    round_.notify_all();
    take_parts();
    while (const std::uint32_t left = unfinished_) {
        unfinished_.wait(left);
    }
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
}

// Parts are claimed, not assigned, so the tick never waits for a thread that has no core to wake
// on.
void ThreadPool::take_parts() {
    for (std::ptrdiff_t left = 0; (left = unclaimed_--) > 0;) {
        try {
            (*task_)(count_ - static_cast<std::size_t>(left));
        } catch (...) {
            const std::scoped_lock lock(failure_mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
        }
        if (--unfinished_ == 0) {
            unfinished_.notify_one();
        }
    }
}

}  // namespace ambit::net
