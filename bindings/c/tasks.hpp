#pragma once

#include <ambit/c/interest.h>
#include <ambit/spatial/workers.hpp>

#include <array>
#include <atomic>
#include <exception>

namespace ambit::c {

/// Runs the parts of a step on the caller's job system.
class CallersWorkers final : public Workers {
public:
    static constexpr std::uint32_t max_count = 256;

    explicit CallersWorkers(const ambit_interest_def& def) : def_(def) {}

    [[nodiscard]] std::size_t count() const override { return def_.task_count; }

    void run(const std::function<void(std::size_t part)>& task) override {
        Round round{task, def_.task_count};
        def_.run_tasks(def_.context, run_part, &round, round.count);
        // A job system that gave up, as after an exception of its own, must not leave half a step.
        for (std::uint32_t part = 0; part < round.count; ++part) {
            run_part(&round, part);
        }
        if (round.error) {
            std::rethrow_exception(round.error);
        }
    }

private:
    struct Round {
        const std::function<void(std::size_t)>& task;
        std::uint32_t count;
        std::array<std::atomic_flag, max_count> has_begun{};
        std::atomic_flag has_failed{};
        std::exception_ptr error{};
    };

    /// Runs each part once at most, and lets no exception into the caller's frames.
    static void run_part(void* step, std::uint32_t part) noexcept {
        Round& round = *static_cast<Round*>(step);
        try {
            if (part < round.count && !round.has_begun[part].test_and_set()) {
                round.task(part);
            }
        } catch (...) {
            if (!round.has_failed.test_and_set()) {
                round.error = std::current_exception();
            }
        }
    }

    const ambit_interest_def& def_;
};

}  // namespace ambit::c
