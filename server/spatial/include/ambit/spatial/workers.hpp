#pragma once

#include <cstddef>
#include <functional>

namespace ambit {

/// Lets `Interest::step` run on the caller's threads. `ambit::spatial` starts no threads of its
/// own.
class Workers {
public:
    virtual ~Workers() = default;

    /// How many parts to split the work into; at least 1.
    [[nodiscard]] virtual std::size_t count() const = 0;

    /// Calls `task(part)` once for each part below `count()`, in any order and on any threads, and
    /// returns when all are done.
    virtual void run(const std::function<void(std::size_t part)>& task) = 0;
};

/// Runs everything on the calling thread.
class OneWorker final : public Workers {
public:
    [[nodiscard]] std::size_t count() const override { return 1; }
    void run(const std::function<void(std::size_t part)>& task) override { task(0); }
};

}  // namespace ambit
