#pragma once

#include <ambit/spatial/workers.hpp>

#include <thread>
#include <vector>

namespace ambit::test {

/// A new thread for each part: slow, but it gives a sanitizer every race to find.
class ThreadWorkers final : public Workers {
public:
    explicit ThreadWorkers(std::size_t count) : count_(count) {}

    [[nodiscard]] std::size_t count() const override { return count_; }

    void run(const std::function<void(std::size_t)>& task) override {
        std::vector<std::jthread> threads;
        threads.reserve(count_);
        for (std::size_t part = 1; part < count_; ++part) {
            threads.emplace_back(task, part);
        }
        task(0);
    }

private:
    std::size_t count_;
};

}  // namespace ambit::test
