#pragma once

#include <ambit/spatial/workers.hpp>

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace ambit::net {

/// The calling thread, and so many more as make up `count`.
class ThreadPool final : public Workers {
public:
    /// Throws std::runtime_error if the system will not start so many.
    explicit ThreadPool(std::size_t count);
    ~ThreadPool() override;

    [[nodiscard]] std::size_t count() const override { return count_; }

    /// Throws on the first exception that a part throws, once all have ended.
    void run(const std::function<void(std::size_t part)>& task) override;

private:
    void work();
    void take_parts();
    void stop();

    std::size_t count_;
    const std::function<void(std::size_t)>* task_ = nullptr;
    std::atomic<std::uint32_t> round_ = 0;
    std::atomic<std::ptrdiff_t> unclaimed_ = 0;
    std::atomic<std::uint32_t> unfinished_ = 0;
    std::atomic<bool> stopping_ = false;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

}  // namespace ambit::net
